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
