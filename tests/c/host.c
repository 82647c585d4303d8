// What a host can rely on. Usage: host SCENARIO URL

#include "check.h"

static const char *url;
static AdAdapter *shared;

static AdAdapter *opened(const char *session) {
    AdAdapter *adapter = ad_adapter_create_with_session(session);
    CHECK(adapter);
    OK(ad_open(adapter, url, out()));
    return adapter;
}

static void destroys_its_adapter(void) {
    ad_adapter_destroy(opened(NULL));
}

static void leaves_its_adapters(void) {
    opened(NULL);
    opened("named");
}

static void destroy_shared(void) {
    ad_adapter_destroy(shared);
    CHECK(ad_call(shared, "eval", NULL, out()) == AD_RESULT_ERR_INVALID_ARGS);
}

static void destroys_at_exit(void) {
    atexit(destroy_shared);
    shared = opened(NULL);
    FAILS(INVALID_ARGS, ad_init(0));
}

#define NEVER_ENDS \
    "{\"expression\":\"new Promise(end => { window.end = end; document.title = 'Waiting' })\",\"timeout_ms\":600000}"

static void *wait_for_ever(void *caller) {
    AdResult result = ad_call_as(shared, caller, "eval", NEVER_ENDS, out());
    CHECK(result == AD_RESULT_ERR_CANCELLED || result == AD_RESULT_ERR_WINDOW_NOT_FOUND);
    out();
    return NULL;
}

static pthread_t start_endless_call(AdCaller *caller) {
    pthread_t thread = spawn(wait_for_ever, caller);
    do OK(ad_call(shared, "snapshot", NULL, out()));
    while (!has(reply, "Waiting"));
    return thread;
}

static void exits_during_a_call(void) {
    shared = opened(NULL);
    start_endless_call(NULL);
}

static void destroys_during_a_call(void) {
    shared = opened(NULL);
    pthread_t thread = start_endless_call(NULL);
    ad_adapter_destroy(shared);
    join(thread);
    FAILS(INVALID_ARGS, ad_open(shared, url, out()));
}

static void cancels_a_call(void) {
    shared = opened(NULL);
    AdCancelToken *token = ad_cancel_token_create();
    AdCaller caller = {.cancel = token};
    pthread_t thread = start_endless_call(&caller);
    OK(ad_cancel_token_cancel(token));
    join(thread);
    CHECK(holds(shared, "document.title === 'Waiting'"));
    ad_cancel_token_free(token);
    FAILS(INVALID_ARGS, ad_call_as(shared, &caller, "eval", NEVER_ENDS, out()));
}

static void shares_a_session_by_id(void) {
    AdAdapter *first = opened("one");
    CHECK(holds(first, "window.mark = true"));
    AdAdapter *second = ad_adapter_create_with_options("{\"session\":\"one\"}");
    ad_adapter_destroy(first);
    CHECK(holds(second, "window.mark"));
    ad_adapter_destroy(second);
    CHECK(holds(ad_adapter_create_with_session("one"), "window.mark === undefined"));
}

static void *create_shared(void *unused) {
    shared = opened(NULL);
    return unused;
}

static void *use_shared(void *number) {
    CHECK(ad_last_error_code() == AD_RESULT_OK && !ad_last_error_message());
    char command[32], args[64], value[32];
    sprintf(command, "mistake_%d", *(int *)number);
    FAILS(INVALID_ARGS, ad_call(shared, command, NULL, out()));
    const char *message = ad_last_error_message();
    for (int i = 0; i < 25; i++) {
        sprintf(args, "{\"expression\":\"%d * 1000 + %d\"}", *(int *)number, i);
        sprintf(value, "\"value\":%d", *(int *)number * 1000 + i);
        OK(ad_call(shared, "eval", args, out()));
        CHECK(has(reply, value));
    }
    CHECK(message == ad_last_error_message() && has(message, command));
    return NULL;
}

static void calls_from_any_thread(void) {
    join(spawn(create_shared, NULL));
    int numbers[] = {1, 2, 3, 4, 5, 6, 7, 8};
    pthread_t threads[COUNT(numbers)];
    for (size_t i = 0; i < COUNT(numbers); i++) threads[i] = spawn(use_shared, &numbers[i]);
    for (size_t i = 0; i < COUNT(numbers); i++) join(threads[i]);
    CHECK(ad_last_error_code() == AD_RESULT_OK);
    ad_adapter_destroy(shared);
}

static pthread_t logging_thread;

static void print_log(int32_t level, const char *json) {
    CHECK(pthread_equal(pthread_self(), logging_thread));
    printf("%d %s\n", level, json);
    FAILS(INVALID_ARGS, ad_set_log_callback(NULL));
    char *nested;
    OK(ad_call(shared, "eval", "{\"expression\":\"1\"}", &nested));
    ad_free_string(nested);
}

static void *make_logged_calls(void *unused) {
    logging_thread = pthread_self();
    OK(ad_call(shared, "fill", "{\"target\":\"css=input\",\"text\":\"SECRET\"}", out()));
    FAILS(INVALID_ARGS, ad_call(shared, "SECRET", NULL, out()));
    CHECK(has(ad_last_error_message(), "SECRET"));
    return unused;
}

static void logs(void) {
    shared = opened(NULL);
    OK(ad_set_log_callback(print_log));
    join(spawn(make_logged_calls, NULL));
    OK(ad_set_log_callback(NULL));
    CHECK(holds(shared, "true"));
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    url = argv[2];
#define SCENARIO(name) {#name, name}
    const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        SCENARIO(destroys_its_adapter),   SCENARIO(leaves_its_adapters),    SCENARIO(destroys_at_exit),
        SCENARIO(exits_during_a_call),    SCENARIO(destroys_during_a_call), SCENARIO(cancels_a_call),
        SCENARIO(shares_a_session_by_id), SCENARIO(calls_from_any_thread),  SCENARIO(logs),
    };
    for (size_t i = 0; i < COUNT(scenarios); i++) {
        if (strcmp(scenarios[i].name, argv[1]) != 0) continue;
        scenarios[i].run();
        return 0;
    }
    return 2;
}
