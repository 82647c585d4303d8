// Calls the functions as they are meant to be called. Usage: proper_use URL-OF-controls.html FOLDER

#include "check.h"

#include <signal.h>

static const char *url, *folder;
static AdAdapter *adapter;
static AdExactWindowInfo window;
static const AdAction click = {.kind = AD_ACTION_KIND_CLICK};

static void handshake(void) {
    CHECK(ad_abi_version() == AD_ABI_VERSION_MAJOR);
    OK(ad_init(AD_ABI_VERSION_MAJOR));
    CHECK(ad_action_size() == AD_ACTION_SIZE && ad_caller_size() == AD_CALLER_SIZE);
    CHECK(ad_exact_ref_entry_size() == AD_EXACT_REF_ENTRY_SIZE && ad_find_query_size() == AD_FIND_QUERY_SIZE);
    CHECK(ad_exact_window_info_size() == AD_EXACT_WINDOW_INFO_SIZE && ad_wait_args_size() == AD_WAIT_ARGS_SIZE);
    CHECK(ad_screenshot_target_size() == AD_SCREENSHOT_TARGET_SIZE && ad_tree_options_size() == AD_TREE_OPTIONS_SIZE);
    CHECK(ad_native_handle_size() == AD_NATIVE_HANDLE_SIZE);
    OK(ad_describe(out()));
    CHECK(has(reply, "\"name\":\"click\"") && has(reply, "\"viewport\""));
    OK(ad_tools(out()));
    CHECK(has(reply, "\"browser_click\"") && has(reply, "\"input_schema\""));
}

static void every_action_kind(void) {
    const struct {
        const char *id;
        AdAction action;
        const char *afterwards;
    } cases[] = {
        {"go", {.kind = AD_ACTION_KIND_CLICK}, "seen.has('click go 1') && !seen.has('click go 2')"},
        {"go", {.kind = AD_ACTION_KIND_DOUBLE_CLICK}, "seen.has('dblclick go 2') && !seen.has('click go 3')"},
        {"go", {.kind = AD_ACTION_KIND_TRIPLE_CLICK}, "seen.has('click go 3')"},
        {"go", {.kind = AD_ACTION_KIND_RIGHT_CLICK}, "[...seen].some(line => line.startsWith('contextmenu go'))"},
        {"field", {.kind = AD_ACTION_KIND_SET_VALUE, .text = "né"}, "field.value === 'né'"},
        {"field", {.kind = AD_ACTION_KIND_TYPE_TEXT, .text = "w"}, "field.value === 'néw' && seen.has('keyup field w')"},
        {"field", {.kind = AD_ACTION_KIND_PRESS_KEY, .key = "Backspace"}, "field.value === 'né'"},
        {"field", {.kind = AD_ACTION_KIND_KEY_DOWN, .key = "x"}, "field.value === 'néx' && !seen.has('keyup field x')"},
        {"field", {.kind = AD_ACTION_KIND_KEY_UP, .key = "x"}, "seen.has('keyup field x')"},
        {"field", {.kind = AD_ACTION_KIND_CLEAR}, "field.value === ''"},
        {"box", {.kind = AD_ACTION_KIND_SET_FOCUS}, "document.activeElement === box && !box.checked"},
        {"box", {.kind = AD_ACTION_KIND_CHECK}, "box.checked"},
        {"box", {.kind = AD_ACTION_KIND_UNCHECK}, "!box.checked"},
        {"box", {.kind = AD_ACTION_KIND_TOGGLE}, "box.checked"},
        {"more", {.kind = AD_ACTION_KIND_EXPAND}, "more.ariaExpanded === 'true'"},
        {"more", {.kind = AD_ACTION_KIND_COLLAPSE}, "more.ariaExpanded === 'false'"},
        {"size", {.kind = AD_ACTION_KIND_SELECT, .text = "Large"}, "size.value === 'Large'"},
        {"list", {.kind = AD_ACTION_KIND_SCROLL, .scroll_dy = 120}, "list.scrollTop === 120"},
        {"card", {.kind = AD_ACTION_KIND_HOVER}, "card.matches(':hover') && !seen.has('mousedown card 1')"},
        {"card", {.kind = AD_ACTION_KIND_DRAG, .drag_to = "css=#bin"}, "bin.nextElementSibling === card"},
        {"far", {.kind = AD_ACTION_KIND_SCROLL_TO}, "far.getBoundingClientRect().bottom <= innerHeight"},
    };
    CHECK(COUNT(cases) == AD_ACTION_KIND_DRAG + 1);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *ref = ref_of(adapter, cases[i].id);
        OK(ad_execute_by_ref(adapter, ref, &cases[i].action, AD_POLICY_KIND_HEADLESS, out()));
        check(holds(adapter, cases[i].afterwards), cases[i].afterwards, __FILE__, __LINE__);
    }
}

static void failed_preflight(void) {
    FAILS(ACTION_FAILED, ad_execute_by_ref_timeout(adapter, ref_of(adapter, "off"), &click, 0, 0, out()));
    CHECK(has(reply, "\"ok\":false") && has(reply, "\"command\":\"click\""));
    CHECK(has(ad_last_error_message(), "disabled") && ad_last_error_suggestion());
    CHECK(has(ad_last_error_details(), "\"actionable\":false") && has(reply, ad_last_error_json()));
    CHECK(last_delivery_is(AD_DELIVERY_DISPOSITION_NOT_DELIVERED, AD_RETRY_DISPOSITION_SAFE));

    const AdAction tick = {.kind = AD_ACTION_KIND_CHECK};
    FAILS(ACTION_FAILED, ad_execute_by_ref(adapter, ref_of(adapter, "go"), &tick, 0, out()));
    CHECK(has(ad_last_error_details(), "supported_action") && has(ad_last_error_message(), "cannot be checked"));
}

static void snapshots_and_surfaces(void) {
    OK(ad_snapshot(adapter, "controls", AD_SNAPSHOT_SURFACE_WINDOW, 0, true, true, out()));
    CHECK(has(reply, "\"name\":\"Agree\",\"ref_id\":\"@") && has(reply, "\"complete\":true"));
    FAILS(ELEMENT_NOT_FOUND, ad_snapshot(adapter, NULL, AD_SNAPSHOT_SURFACE_MENU, 0, false, false, out()));
    CHECK(holds(adapter, "!(menu.hidden = false)"));
    OK(ad_snapshot(adapter, NULL, AD_SNAPSHOT_SURFACE_MENU, 0, false, false, out()));
    CHECK(has(reply, "Cut") && !has(reply, "Agree"));

    AdExactSurfaceList *list;
    OK(ad_list_surfaces_exact(adapter, &window, &list));
    CHECK(ad_exact_surface_list_count(list) == 1 && !ad_exact_surface_list_unclassified(list));
    const AdExactSurfaceInfo *menu = ad_exact_surface_list_get(list, 0);
    CHECK(menu->kind == AD_SNAPSHOT_SURFACE_MENU && is(menu->name, "Edit") && menu->bounds.width > 0);
    OK(ad_wait(adapter, &(AdWaitArgs){.element = menu->id, .predicate = "visible"}, out()));
    ad_exact_surface_list_free(list);

    CHECK(holds(adapter, "go.onclick = () => alert('Stop'), true"));
    OK(ad_execute_by_ref(adapter, ref_of(adapter, "go"), &click, AD_POLICY_KIND_HEADLESS, out()));
    OK(ad_list_surfaces_exact(adapter, &window, &list));
    CHECK(is(ad_exact_surface_list_get(list, 0)->name, "Stop") && has(ad_exact_surface_list_unclassified(list), "\"menu\""));
    ad_exact_surface_list_free(list);
    OK(ad_call(adapter, "dialog", "{\"accept\":true}", out()));
}

static void flat_tree(void) {
    AdNodeTree tree;
    OK(ad_get_tree_exact(adapter, &window, &(AdTreeOptions){.include_bounds = true}, &tree));
    CHECK(tree.complete && tree.nodes[0].parent_index == -1 && is(tree.nodes[0].name, "Controls"));
    size_t next_child = 1, recognised = 0;
    for (size_t i = 0; i < tree.count; i++) {
        const AdNode *node = &tree.nodes[i];
        CHECK(node->child_start == next_child);
        for (uint32_t child = 0; child < node->child_count; child++) CHECK(tree.nodes[next_child++].parent_index == (int)i);
        recognised += is(node->role, "textbox") && is(node->value, "old") && node->has_bounds && node->bounds.width > 50;
        recognised += is(node->name, "Off") && node->state_count == 1 && is(node->states[0], "disabled");
    }
    CHECK(next_child == tree.count && recognised == 2 && tree.count > tree.nodes[0].child_count + 1);
    ad_free_tree(&tree);
    CHECK(!tree.nodes && tree.count == 0);

    OK(ad_get_tree_exact(adapter, &window, &(AdTreeOptions){.max_depth = 1}, &tree));
    CHECK(!tree.complete && tree.count == tree.nodes[0].child_count + 1 && !tree.nodes[1].has_bounds);
    ad_free_tree(&tree);
}

static void handles(void) {
    AdNativeHandle handle;
    AdActionResult result;
    FAILS(AMBIGUOUS_TARGET, ad_find_exact(adapter, &window, &(AdFindQuery){.name = "twin"}, &handle));
    CHECK(has(ad_last_error_details(), "candidates"));
    FAILS(ELEMENT_NOT_FOUND, ad_find_exact(adapter, &window, &(AdFindQuery){.name = "twin", .nth = 3}, &handle));
    OK(ad_find_exact(adapter, &window, &(AdFindQuery){.name = "twin", .nth = 2}, &handle));
    OK(ad_execute_action_with_policy(adapter, &handle, &click, AD_POLICY_KIND_FOCUS_FALLBACK, &result));
    CHECK(holds(adapter, "document.activeElement === document.querySelectorAll('button')[2]"));
    const AdActionStep *step = &result.steps[result.step_count - 1];
    CHECK(is(result.action, "click") && is(result.effects_json, "[]") && is(step->outcome, "succeeded"));
    CHECK(step->has_mechanism && step->mechanism == AD_STEP_MECHANISM_PHYSICAL_SYNTHETIC);
    ad_free_action_result(&result);
    OK(ad_free_handle(adapter, &handle));
    CHECK(!handle.ptr && !result.steps);

    // A handle outlasts the snapshots that the session keeps.
    OK(ad_resolve_element_exact(adapter, &(AdExactRefEntry){.window = &window, .ref_id = ref_of(adapter, "field")}, &handle));
    for (int i = 0; i < 130; i++) OK(ad_snapshot(adapter, NULL, AD_SNAPSHOT_SURFACE_WINDOW, 1, true, true, out()));
    OK(ad_execute_action(adapter, &handle, &(AdAction){.kind = AD_ACTION_KIND_SET_VALUE, .text = "new"}, &result));
    CHECK(is(result.post_state->value, "new") && holds(adapter, "field.value === 'new'"));
    CHECK(result.disposition.delivery == AD_DELIVERY_DISPOSITION_DELIVERED_VERIFIED);
    CHECK(result.disposition.retry == AD_RETRY_DISPOSITION_UNSAFE);
    ad_free_action_result(&result);
    OK(ad_free_handle(adapter, &handle));
}

static void entries(void) {
    AdActionResult result;
    AdExactRefEntry entry = {.window = &window, .role = "button", .name = "Go"};
    OK(ad_execute_ref_action_exact_with_policy(adapter, &entry, &click, AD_POLICY_KIND_HEADLESS, &result));
    CHECK(holds(adapter, "seen.has('click go 1')"));
    ad_free_action_result(&result);
    entry.name = "Go o";
    FAILS(ELEMENT_NOT_FOUND, ad_execute_ref_action_exact_with_policy(adapter, &entry, &click, 0, &result));
    entry.ref_id = ref_of(adapter, "go");
    FAILS(STALE_REF, ad_execute_ref_action_exact_with_policy(adapter, &entry, &click, 0, &result));

    entry = (AdExactRefEntry){.window = &window, .role = "checkbox", .name = "Agree"};
    OK(ad_execute_ref_action_exact_with_policy(adapter, &entry, &(AdAction){.kind = AD_ACTION_KIND_UNCHECK}, 0, &result));
    CHECK(result.disposition.delivery == AD_DELIVERY_DISPOSITION_NOT_DELIVERED);
    ad_free_action_result(&result);
}

static void only_entries_are_preflighted(void) {
    AdNativeHandle handle;
    AdActionResult result;
    FAILS(ACTION_FAILED, ad_execute_by_ref_timeout(adapter, ref_of(adapter, "under"), &click, 0, 0, out()));
    CHECK(holds(adapter, "under.onclick = () => { window.reached = true }, true"));
    OK(ad_find_exact(adapter, &window, &(AdFindQuery){.css = "#under"}, &handle));
    OK(ad_execute_action(adapter, &handle, &click, &result));
    CHECK(holds(adapter, "window.reached === true"));
    ad_free_action_result(&result);
    OK(ad_free_handle(adapter, &handle));
}

static void waits(void) {
    OK(ad_wait(adapter, &(AdWaitArgs){.pause = 1}, out()));
    OK(ad_wait(adapter, &(AdWaitArgs){.window = "control"}, out()));
    OK(ad_wait(adapter, &(AdWaitArgs){.text = "twin", .count = 2, .has_count = true}, out()));
    OK(ad_wait(adapter, &(AdWaitArgs){.text = "absent", .has_count = true}, out()));
    OK(ad_wait(adapter, &(AdWaitArgs){.element = ref_of(adapter, "field"), .predicate = "value", .value = "old"}, out()));
    OK(ad_wait(adapter, &(AdWaitArgs){.surfaces.menu_closed = true, .scope.window = "w1"}, out()));
    FAILS(TIMEOUT, ad_wait(adapter, &(AdWaitArgs){.surfaces.menu = true, .scope.timeout_ms = 30}, out()));
    CHECK(holds(adapter, "setInterval(() => { menu.hidden = false; live.textContent = 'Saved ' + Date.now() }, 30), true"));
    OK(ad_wait(adapter, &(AdWaitArgs){.surfaces.menu = true}, out()));
    OK(ad_wait(adapter, &(AdWaitArgs){.surfaces.notification = true}, out()));
    CHECK(has(reply, "Saved"));
}

static void windows(void) {
    AdExactWindowInfo second;
    OK(ad_launch_app_exact(adapter, "data:text/html,<title>Second</title>", &second));
    CHECK(is(second.title, "Second") && second.is_current && second.process_generation != window.process_generation);
    AdExactWindowList *all, *some;
    OK(ad_list_windows_exact(adapter, NULL, &all));
    OK(ad_list_windows_exact(adapter, "CONTROLS", &some));
    CHECK(ad_exact_window_list_count(all) == 2 && ad_exact_window_list_count(some) == 1);
    const AdExactWindowInfo *first = ad_exact_window_list_get(some, 0);
    CHECK(is(first->url, url) && !first->is_current);

    AdNativeHandle handle;
    AdActionResult result;
    FAILS(ELEMENT_NOT_FOUND, ad_find_exact(adapter, &second, &(AdFindQuery){.css = "#go"}, &handle));
    OK(ad_find_exact(adapter, first, &(AdFindQuery){.css = "#go"}, &handle));
    OK(ad_execute_action(adapter, &handle, &click, &result));
    OK(ad_call(adapter, "close_window", NULL, out()));
    CHECK(holds(adapter, "seen.has('click go 1')"));
    ad_free_action_result(&result);
    OK(ad_free_handle(adapter, &handle));
    FAILS(WINDOW_NOT_FOUND, ad_find_exact(adapter, &second, &(AdFindQuery){.css = "*"}, &handle));
    ad_exact_window_list_free(all);
    ad_exact_window_list_free(some);
    ad_release_exact_window_fields(&second);
}

static void save(const char *name, AdScreenshotTarget target) {
    AdImageBuffer *image;
    OK(ad_screenshot(adapter, &target, &image));
    CHECK(ad_image_buffer_format(image) == target.format);
    char path[4096];
    snprintf(path, sizeof path, "%s/%s %u %u", folder, name, ad_image_buffer_width(image), ad_image_buffer_height(image));
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(ad_image_buffer_data(image), ad_image_buffer_size(image), 1, file) == 1 && fclose(file) == 0);
    ad_image_buffer_free(image);
}

static void displays_and_pictures(void) {
    AdDisplayList *list;
    OK(ad_list_displays(adapter, &list));
    const AdDisplayInfo *display = ad_display_list_get(list, 0);
    CHECK(ad_display_list_count(list) == 1 && *display->id && display->is_primary && display->scale == 1);
    CHECK(display->bounds.width >= 1280 && display->bounds.height >= 720);
    ad_display_list_free(list);

    save("window", (AdScreenshotTarget){0});
    save("small", (AdScreenshotTarget){.format = AD_IMAGE_FORMAT_JPEG, .max_width = 640, .window = "w1"});
    save("screen", (AdScreenshotTarget){.kind = AD_SCREENSHOT_KIND_SCREEN, .max_width = 960});
    save("page", (AdScreenshotTarget){.kind = AD_SCREENSHOT_KIND_FULL_PAGE});
    save("element", (AdScreenshotTarget){.kind = AD_SCREENSHOT_KIND_ELEMENT, .element = ref_of(adapter, "list")});
}

static void callers(void) {
    AdCaller caller = {.directory = folder, .allowed_folders = &folder, .allowed_folder_count = 1};
    OK(ad_call_as(adapter, &caller, "screenshot", "{\"path\":\"relative.png\"}", out()));
    FAILS(POLICY_DENIED, ad_call_as(adapter, &caller, "screenshot", "{\"path\":\"../outside.png\"}", out()));
    caller.allowed_folder_count = 0;
    FAILS(POLICY_DENIED, ad_call_as(adapter, &caller, "screenshot", "{\"path\":\"other.png\"}", out()));

    AdCancelToken *token = ad_cancel_token_create();
    OK(ad_cancel_token_cancel(token));
    FAILS(CANCELLED, ad_call_as(adapter, &(AdCaller){.cancel = token}, "wait", "{\"ms\":20000}", out()));
    ad_cancel_token_free(token);
}

static volatile sig_atomic_t interrupts;

static void count_interrupt(int signal_number) {
    interrupts += signal_number == SIGINT;
}

static void *interrupt_once_waiting(void *unused) {
    OK(ad_wait(adapter, &(AdWaitArgs){.window = "waiting"}, out()));
    out();
    raise(SIGINT);
    return unused;
}

static void ctrl_c(void) {
    signal(SIGINT, count_interrupt);
    AdCancelToken *token = ad_cancel_token_create_for_sigint();
    AdCaller caller = {.cancel = token};
    pthread_t thread = spawn(interrupt_once_waiting, NULL);
    const char *endless = "{\"expression\":\"new Promise(keep => { window.kept = keep; document.title = 'waiting' })\"}";
    FAILS(CANCELLED, ad_call_as(adapter, &caller, "eval", endless, out()));
    join(thread);
    OK(ad_call_as(adapter, &caller, "wait", "{\"ms\":1}", out()));
    CHECK(interrupts == 1 && signal(SIGINT, SIG_DFL) == count_interrupt);
    ad_cancel_token_free(token);
}

static void tools(void) {
    OK(ad_call_tool(adapter, NULL, "browser_click", "{\"target\":\"#go\"}", out()));
    CHECK(has(reply, "\"is_error\":false") && holds(adapter, "seen.has('click go 1')"));
    OK(ad_call_tool(adapter, NULL, "browser_clack", NULL, out()));
    CHECK(has(reply, "\"is_error\":true") && has(reply, "browser_click"));
    char *envelope;
    OK(ad_call(adapter, "eval", "{\"expression\":\"6 * 7\"}", &envelope));
    OK(ad_render(envelope, out()));
    CHECK(has(reply, "\"text\":\"42\""));
    ad_free_string(envelope);
}

static void traces(void) {
    OK(ad_session_start("traced", true, out()));
    AdAdapter *traced = ad_adapter_create_with_session("traced");
    OK(ad_open(traced, url, out()));
    OK(ad_session_end("traced", out()));
    OK(ad_snapshot(traced, NULL, 0, 0, false, false, out()));
    OK(ad_trace_show(traced, -1, NULL, out()));
    CHECK(has(reply, "\"command\":\"open\"") && has(reply, "\"total\":2"));
    OK(ad_trace_export(traced, -1, NULL, out()));
    CHECK(has(reply, "traced/trace.html") && has(reply, "\"commands\":1"));
    ad_adapter_destroy(traced);

    OK(ad_session_list(out()));
    CHECK(has(reply, "\"id\":\"traced\"") && has(reply, "ended_ms"));
    OK(ad_session_trace_show("traced", 0, "command.end", out()));
    CHECK(has(reply, "\"total\":1"));
    char path[4096];
    snprintf(path, sizeof path, "%s/timeline.html", folder);
    OK(ad_session_trace_export("traced", 0, path, out()));
    CHECK(access(path, R_OK) == 0);
}

static int logged;

static void count_log(int32_t level, const char *json) {
    logged += level >= 1 && level <= 5 && has(json, "\"command\":\"open\"");
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    url = argv[1];
    folder = argv[2];
    handshake();
    adapter = open_window(url, &window);
    OK(ad_set_log_callback(count_log));
    void (*const parts[])(void) = {
        every_action_kind, failed_preflight, snapshots_and_surfaces, flat_tree, handles, entries,
        only_entries_are_preflighted, waits, windows, displays_and_pictures, callers, ctrl_c, tools, traces,
    };
    for (size_t i = 0; i < COUNT(parts); i++) {
        OK(ad_open(adapter, url, out()));
        parts[i]();
    }
    CHECK(logged > (int)COUNT(parts));
    logged = 0;
    OK(ad_set_log_level(3));
    OK(ad_open(adapter, url, out()));
    CHECK(logged == 0);
    ad_adapter_destroy(adapter);
    out();
    return 0;
}
