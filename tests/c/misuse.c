// Calls the functions wrongly. Usage: misuse URL-OF-controls.html

#include "check.h"

#define REFUSED(call) FAILS(INVALID_ARGS, call)
#define GARBAGE ((void *)0x1230)
#define NOT_UTF8 "\xff\xfe"

// For a function that returns null or zero on failure, and names the cause in the last error.
#define YIELDS_NOTHING(call, cause) (ad_init(0), CHECK(!(call) && has(ad_last_error_message(), cause)))

static const char *url;
static AdAdapter *adapter;
static AdExactWindowInfo window;
static AdNativeHandle handle;
static char ref[96];

static const AdAction click = {.kind = AD_ACTION_KIND_CLICK};
static const AdFindQuery go = {.css = "#go"};
static const AdExactRefEntry entry = {.window = &window, .ref_id = ref};
static const AdTreeOptions whole = {0};
static const AdScreenshotTarget viewport = {0};
static const AdWaitArgs moment = {.pause = 1};

static __thread struct {
    AdExactWindowInfo window;
    AdExactWindowList *windows;
    AdExactSurfaceList *surfaces;
    AdDisplayList *displays;
    AdImageBuffer *image;
    AdNodeTree tree;
    AdNativeHandle handle;
    AdActionResult result;
} outputs;

static void free_outputs(AdAdapter *from) {
    ad_release_exact_window_fields(&outputs.window);
    ad_exact_window_list_free(outputs.windows);
    ad_exact_surface_list_free(outputs.surfaces);
    ad_display_list_free(outputs.displays);
    ad_image_buffer_free(outputs.image);
    ad_free_tree(&outputs.tree);
    OK(ad_free_handle(from, &outputs.handle));
    ad_free_action_result(&outputs.result);
}

// Calls each function that takes an adapter, with good inputs, and gives `judge` the result.
static void call_each(AdAdapter *on, bool with_outputs, void (*judge)(AdResult, int line)) {
#define TRY(call) (judge(call, __LINE__), free_outputs(on))
#define TO(field) (with_outputs ? memset(&outputs.field, 0x5a, sizeof outputs.field) : NULL)
#define ENVELOPE (with_outputs ? out() : NULL)
    TRY(ad_call(on, "snapshot", NULL, ENVELOPE));
    TRY(ad_call_as(on, &(AdCaller){0}, "snapshot", NULL, ENVELOPE));
    TRY(ad_call_tool(on, NULL, "browser_snapshot", NULL, ENVELOPE));
    TRY(ad_trace_show(on, -1, NULL, ENVELOPE));
    TRY(ad_trace_export(on, -1, NULL, ENVELOPE));
    TRY(ad_list_confirmations(on, ENVELOPE));
    TRY(ad_snapshot(on, NULL, 0, 0, false, false, ENVELOPE));
    TRY(ad_execute_by_ref(on, ref, &click, 0, ENVELOPE));
    TRY(ad_execute_by_ref_timeout(on, ref, &click, 0, 100, ENVELOPE));
    TRY(ad_wait(on, &moment, ENVELOPE));
    TRY(ad_list_windows_exact(on, NULL, TO(windows)));
    TRY(ad_list_surfaces_exact(on, &window, TO(surfaces)));
    TRY(ad_list_displays(on, TO(displays)));
    TRY(ad_screenshot(on, &viewport, TO(image)));
    TRY(ad_get_tree_exact(on, &window, &whole, TO(tree)));
    TRY(ad_find_exact(on, &window, &go, TO(handle)));
    TRY(ad_resolve_element_exact(on, &entry, TO(handle)));
    TRY(ad_execute_action(on, &handle, &click, TO(result)));
    TRY(ad_execute_action_with_policy(on, &handle, &click, 0, TO(result)));
    TRY(ad_execute_ref_action_exact_with_policy(on, &entry, &click, 0, TO(result)));
    TRY(ad_open(on, url, ENVELOPE));
    TRY(ad_launch_app_exact(on, url, TO(window)));
}

static void is_refused(AdResult result, int line) {
    check(result == AD_RESULT_ERR_INVALID_ARGS, "it is refused", __FILE__, line);
}

static void is_no_fault(AdResult result, int line) {
    check(result != AD_RESULT_ERR_INTERNAL && result != AD_RESULT_ERR_TIMEOUT, "it ends cleanly", __FILE__, line);
}

static void bad_adapters_and_outputs(void) {
    AdAdapter *destroyed = ad_adapter_create_with_options(NULL);
    ad_adapter_destroy(destroyed);
    AdCancelToken *another_type = ad_cancel_token_create();
    AdAdapter *bad[] = {NULL, GARBAGE, destroyed, (AdAdapter *)another_type, (AdAdapter *)&window};
    for (size_t i = 0; i < COUNT(bad); i++) {
        ad_adapter_destroy(bad[i]);
        REFUSED(ad_set_confirm_callback(bad[i], NULL, NULL));
        REFUSED(ad_answer_confirmation(bad[i], 1, "{\"approve\":true}"));
        call_each(bad[i], true, is_refused);
        CHECK(has(reply, "\"code\":\"INVALID_ARGS\"") && has(ad_last_error_message(), "adapter"));
    }
    ad_cancel_token_free(another_type);
    call_each(adapter, false, is_refused);
    REFUSED(ad_describe(NULL));
    REFUSED(ad_tools(NULL));
    REFUSED(ad_render("{}", NULL));
    REFUSED(ad_session_list(NULL));
    REFUSED(ad_session_start("a", true, NULL));
    CHECK(ad_last_error_delivery_semantics(NULL) == AD_RESULT_ERR_INVALID_ARGS);
}

static void bad_strings(void) {
    const char *bad[] = {NULL, NOT_UTF8};
    for (size_t i = 0; i < COUNT(bad); i++) {
        REFUSED(ad_open(adapter, bad[i], out()));
        REFUSED(ad_call(adapter, bad[i], NULL, out()));
        REFUSED(ad_call_tool(adapter, NULL, bad[i], NULL, out()));
        REFUSED(ad_answer_confirmation(adapter, 1, bad[i]));
        REFUSED(ad_render(bad[i], out()));
        REFUSED(ad_session_end(bad[i], out()));
        REFUSED(ad_session_trace_show(bad[i], -1, NULL, out()));
        REFUSED(ad_session_trace_export(bad[i], -1, NULL, out()));
        REFUSED(ad_launch_app_exact(adapter, bad[i], &outputs.window));
        REFUSED(ad_execute_by_ref(adapter, bad[i], &click, 0, out()));
        REFUSED(ad_execute_by_ref(adapter, ref, &(AdAction){.kind = AD_ACTION_KIND_SET_VALUE, .text = bad[i]}, 0, out()));
        REFUSED(ad_execute_by_ref(adapter, ref, &(AdAction){.kind = AD_ACTION_KIND_PRESS_KEY, .key = bad[i]}, 0, out()));
        REFUSED(ad_execute_by_ref(adapter, ref, &(AdAction){.kind = AD_ACTION_KIND_DRAG, .drag_to = bad[i]}, 0, out()));
        CHECK(last_delivery_is(AD_DELIVERY_DISPOSITION_NOT_DELIVERED, AD_RETRY_DISPOSITION_SAFE));
        REFUSED(ad_wait(adapter, &(AdWaitArgs){.text = bad[i]}, out()));
        REFUSED(ad_find_exact(adapter, &window, &(AdFindQuery){.name = bad[i]}, &outputs.handle));
        REFUSED(ad_find_exact(adapter, &(AdExactWindowInfo){.id = bad[i]}, &go, &outputs.handle));
        REFUSED(ad_resolve_element_exact(adapter, &(AdExactRefEntry){.window = &window, .role = bad[i]}, &outputs.handle));
        AdScreenshotTarget element = {.kind = AD_SCREENSHOT_KIND_ELEMENT, .element = bad[i]};
        REFUSED(ad_screenshot(adapter, &element, &outputs.image));
    }
    REFUSED(ad_call(adapter, "snapshot", NOT_UTF8, out()));
    REFUSED(ad_call(adapter, "snapshot", "{", out()));
    REFUSED(ad_session_start(NOT_UTF8, true, out()));
    REFUSED(ad_session_trace_show("a", -1, NOT_UTF8, out()));
    FAILS(APP_NOT_FOUND, ad_session_trace_show("never-started", -1, NULL, out()));
    REFUSED(ad_snapshot(adapter, NOT_UTF8, 0, 0, false, false, out()));
    REFUSED(ad_list_windows_exact(adapter, NOT_UTF8, &outputs.windows));
    REFUSED(ad_execute_by_ref(adapter, "@e1", &click, 0, out()));
    FAILS(SNAPSHOT_NOT_FOUND, ad_execute_by_ref(adapter, "@snothing:e1", &click, 0, out()));
    YIELDS_NOTHING(ad_adapter_create_with_session(NOT_UTF8), "UTF-8");
    YIELDS_NOTHING(ad_adapter_create_with_session("../up"), "session id");
    YIELDS_NOTHING(ad_adapter_create_with_options(NOT_UTF8), "UTF-8");
    YIELDS_NOTHING(ad_adapter_create_with_options("{\"viewprot\":1}"), "viewport");
}

static void null_structs(void) {
    REFUSED(ad_execute_by_ref(adapter, ref, NULL, 0, out()));
    REFUSED(ad_wait(adapter, NULL, out()));
    REFUSED(ad_screenshot(adapter, NULL, &outputs.image));
    REFUSED(ad_list_surfaces_exact(adapter, NULL, &outputs.surfaces));
    REFUSED(ad_get_tree_exact(adapter, NULL, &whole, &outputs.tree));
    REFUSED(ad_get_tree_exact(adapter, &window, NULL, &outputs.tree));
    REFUSED(ad_find_exact(adapter, &window, NULL, &outputs.handle));
    REFUSED(ad_resolve_element_exact(adapter, NULL, &outputs.handle));
    REFUSED(ad_resolve_element_exact(adapter, &(AdExactRefEntry){.ref_id = ref}, &outputs.handle));
    REFUSED(ad_execute_action(adapter, NULL, &click, &outputs.result));
    REFUSED(ad_execute_action(adapter, &handle, NULL, &outputs.result));
    REFUSED(ad_execute_ref_action_exact_with_policy(adapter, NULL, &click, 0, &outputs.result));
    REFUSED(ad_call_as(adapter, &(AdCaller){.allowed_folder_count = 1}, "snapshot", NULL, out()));
    AdCaller null_folder = {.allowed_folders = (const char *[]){NULL}, .allowed_folder_count = 1};
    REFUSED(ad_call_as(adapter, &null_folder, "snapshot", NULL, out()));
    ad_free_string(NULL);
    ad_free_tree(NULL);
    ad_free_action_result(NULL);
    ad_release_exact_window_fields(NULL);
    ad_cancel_token_free(NULL);
    OK(ad_free_handle(adapter, NULL));
}

static void bad_numbers(void) {
    const int32_t bad[] = {-1, AD_ACTION_KIND_DRAG + 1, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < COUNT(bad); i++) {
        REFUSED(ad_execute_by_ref(adapter, ref, &(AdAction){.kind = bad[i]}, 0, out()));
        REFUSED(ad_execute_by_ref(adapter, ref, &click, bad[i], out()));
        REFUSED(ad_execute_action_with_policy(adapter, &handle, &click, bad[i], &outputs.result));
        REFUSED(ad_snapshot(adapter, NULL, bad[i], 0, false, false, out()));
        REFUSED(ad_get_tree_exact(adapter, &window, &(AdTreeOptions){.surface = bad[i]}, &outputs.tree));
        REFUSED(ad_screenshot(adapter, &(AdScreenshotTarget){.kind = bad[i]}, &outputs.image));
        REFUSED(ad_screenshot(adapter, &(AdScreenshotTarget){.format = bad[i]}, &outputs.image));
        AdScreenshotTarget screen = {.kind = AD_SCREENSHOT_KIND_SCREEN, .screen_index = bad[i]};
        REFUSED(ad_screenshot(adapter, &screen, &outputs.image));
        REFUSED(ad_set_log_level(bad[i]));
    }
    REFUSED(ad_session_trace_show("a", -2, NULL, out()));
    REFUSED(ad_session_trace_export("a", -2, NULL, out()));
    REFUSED(ad_init(AD_ABI_VERSION_MAJOR + 1));
    REFUSED(ad_execute_by_ref_timeout(adapter, ref, &click, 0, -2, out()));
    REFUSED(ad_execute_by_ref_timeout(adapter, ref, &click, 0, INT64_MAX, out()));
    REFUSED(ad_wait(adapter, &(AdWaitArgs){.pause = UINT64_MAX}, out()));
    REFUSED(ad_wait(adapter, &(AdWaitArgs){.pause = 1, .text = "two modes"}, out()));
    FAILS(ELEMENT_NOT_FOUND, ad_find_exact(adapter, &window, &(AdFindQuery){.css = "#go", .nth = UINT32_MAX}, &outputs.handle));
}

static void freed_outputs(void) {
    OK(ad_list_windows_exact(adapter, NULL, &outputs.windows));
    OK(ad_list_surfaces_exact(adapter, &window, &outputs.surfaces));
    OK(ad_list_displays(adapter, &outputs.displays));
    OK(ad_screenshot(adapter, &viewport, &outputs.image));
    OK(ad_get_tree_exact(adapter, &window, &whole, &outputs.tree));
    OK(ad_find_exact(adapter, &window, &go, &outputs.handle));
    YIELDS_NOTHING(ad_exact_window_list_get(outputs.windows, 1), "index");
    YIELDS_NOTHING(ad_exact_surface_list_get(outputs.surfaces, 0), "index");
    YIELDS_NOTHING(ad_display_list_get(outputs.displays, SIZE_MAX), "index");
    AdNodeTree tree_copy = outputs.tree;
    AdNativeHandle handle_copy = outputs.handle;
    free_outputs(adapter);
    free_outputs(adapter);
    ad_free_tree(&tree_copy);
    REFUSED(ad_execute_action(adapter, &handle_copy, &click, &outputs.result));
    REFUSED(ad_free_handle(adapter, &handle_copy));
    YIELDS_NOTHING(ad_exact_window_list_count(outputs.windows) || ad_exact_window_list_get(NULL, 0), "list");
    YIELDS_NOTHING(ad_exact_surface_list_count(outputs.surfaces) || ad_exact_surface_list_unclassified(NULL), "list");
    YIELDS_NOTHING(ad_display_list_count(outputs.displays) || ad_display_list_get(GARBAGE, 0), "list");
    YIELDS_NOTHING(ad_image_buffer_data(outputs.image) || ad_image_buffer_size(NULL), "image");
    YIELDS_NOTHING(ad_image_buffer_width(outputs.image) || ad_image_buffer_height(GARBAGE), "image");
    CHECK(ad_image_buffer_format(outputs.image) == -1);
    REFUSED(ad_cancel_token_cancel(GARBAGE));
    AdCancelToken *token = ad_cancel_token_create_for_sigint();
    REFUSED(ad_cancel_token_cancel(token));
    ad_cancel_token_free(token);
    REFUSED(ad_call_as(adapter, &(AdCaller){.cancel = token}, "snapshot", NULL, out()));
}

static void *use_handle_on_another_thread(void *unused) {
    REFUSED(ad_execute_action(adapter, &handle, &click, &outputs.result));
    REFUSED(ad_free_handle(adapter, &handle));
    CHECK(has(ad_last_error_message(), "thread") && handle.ptr);
    return unused;
}

static void foreign_handles(void) {
    join(spawn(use_handle_on_another_thread, NULL));
    AdExactWindowInfo same_id;
    AdAdapter *other = open_window(url, &same_id);
    REFUSED(ad_execute_action(other, &handle, &click, &outputs.result));
    REFUSED(ad_execute_action(adapter, &(AdNativeHandle){GARBAGE}, &click, &outputs.result));
    FAILS(WINDOW_NOT_FOUND, ad_find_exact(other, &window, &go, &outputs.handle));
    ad_adapter_destroy(other);
}

static void stale_handle(void) {
    OK(ad_open(adapter, url, out()));
    FAILS(STALE_REF, ad_execute_action(adapter, &handle, &click, &outputs.result));
    FAILS(STALE_REF, ad_resolve_element_exact(adapter, &entry, &outputs.handle));
    CHECK(holds(adapter, "seen.size === 0"));
}

static pthread_barrier_t under_way;

static void *call_through_the_destroy(void *unused) {
    pthread_barrier_wait(&under_way);
    for (int round = 0; round < 2; round++) call_each(adapter, true, is_no_fault);
    out();
    return unused;
}

static void *wait_through_the_destroy(void *unused) {
    pthread_barrier_wait(&under_way);
    CHECK(ad_wait(adapter, &(AdWaitArgs){.pause = 600000, .scope.timeout_ms = 700000}, out()) != AD_RESULT_OK);
    out();
    return unused;
}

static void concurrent_destroy(void) {
    strcpy(ref, ref_of(adapter, "go"));
    pthread_t threads[4];
    pthread_barrier_init(&under_way, NULL, COUNT(threads) + 1);
    for (size_t i = 0; i < COUNT(threads); i++) {
        threads[i] = spawn(i ? call_through_the_destroy : wait_through_the_destroy, NULL);
    }
    pthread_barrier_wait(&under_way);
    for (int i = 0; i < 3; i++) ad_call(adapter, "snapshot", NULL, out());
    ad_adapter_destroy(adapter);
    for (size_t i = 0; i < COUNT(threads); i++) join(threads[i]);
    OK(ad_free_handle(adapter, &handle));
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    url = argv[1];
    adapter = open_window(url, &window);
    strcpy(ref, ref_of(adapter, "go"));
    OK(ad_find_exact(adapter, &window, &go, &handle));

    bad_adapters_and_outputs();
    bad_strings();
    null_structs();
    bad_numbers();
    freed_outputs();
    foreign_handles();
    CHECK(holds(adapter, "seen.size === 0"));
    stale_handle();
    concurrent_destroy();
    out();
    return 0;
}
