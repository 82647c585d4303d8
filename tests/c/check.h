// Assertions for the C tests. A program that passes prints nothing.

#define _GNU_SOURCE

#include <agent_dock.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The thread's latest envelope.
static __thread char *reply;

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == AD_RESULT_OK)
#define FAILS(code, call) CHECK((call) == AD_RESULT_ERR_##code && ad_last_error_code() == AD_RESULT_ERR_##code)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    const char *error = ad_last_error_json();
    fprintf(stderr, "%s:%d: %s\nlast error: %s\nlast reply: %.2000s\n", file, line, condition, error ? error : "",
            reply ? reply : "");
    _exit(1);
}

// Frees the latest envelope and returns the place for the next.
static inline char **out(void) {
    ad_free_string(reply);
    reply = NULL;
    return &reply;
}

static inline bool has(const char *text, const char *part) {
    return text && strstr(text, part);
}

// Whether a page expression, which holds no double quote or backslash, is true.
static inline bool holds(AdAdapter *adapter, const char *expression) {
    char args[1024];
    snprintf(args, sizeof args, "{\"expression\":\"%s\"}", expression);
    OK(ad_call(adapter, "eval", args, out()));
    return has(reply, "\"value\":true");
}

static inline pthread_t spawn(void *(*run)(void *), void *argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

static inline void join(pthread_t thread) {
    CHECK(pthread_join(thread, NULL) == 0);
}

// An adapter that shows `url`, and its window, whose strings are static.
static inline AdAdapter *open_window(const char *url, AdExactWindowInfo *window) {
    AdAdapter *adapter = ad_adapter_create();
    OK(ad_open(adapter, url, out()));
    AdExactWindowList *list;
    OK(ad_list_windows_exact(adapter, NULL, &list));
    CHECK(strcmp(ad_exact_window_list_get(list, 0)->id, "w1") == 0);
    *window = (AdExactWindowInfo){.id = "w1", .process_generation = ad_exact_window_list_get(list, 0)->process_generation};
    ad_exact_window_list_free(list);
    return adapter;
}

// The ref of the element with this id. It lasts until the thread's next use of this function.
static inline const char *ref_of(AdAdapter *adapter, const char *id) {
    static __thread char ref[96];
    char args[96], *found;
    snprintf(args, sizeof args, "{\"css\":\"#%s\"}", id);
    OK(ad_call(adapter, "find", args, &found));
    CHECK(has(found, "\"ref_id\"") && sscanf(strstr(found, "\"ref_id\""), "\"ref_id\":\"%95[^\"]", ref) == 1);
    ad_free_string(found);
    return ref;
}

static inline bool is(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

static inline bool last_delivery_is(int32_t delivery, int32_t retry) {
    AdDeliverySemantics semantics;
    OK(ad_last_error_delivery_semantics(&semantics));
    return semantics.delivery == delivery && semantics.retry == retry;
}
