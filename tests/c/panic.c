// Makes the library panic, with no help from it: Rust's clock panics when clock_gettime fails.

#include "check.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/syscall.h>
#include <time.h>

enum { NOWHERE, ON_THIS_THREAD, ON_ANOTHER_THREAD };
static volatile int next_failure;

// It fails once, and only for the library's own code, since GLib would abort.
int clock_gettime(clockid_t clock, struct timespec *time) {
    Dl_info caller;
    bool is_due = next_failure == (gettid() == getpid() ? ON_THIS_THREAD : ON_ANOTHER_THREAD);
    if (is_due && dladdr(__builtin_return_address(0), &caller) && has(caller.dli_fname, "libagent_dock")) {
        next_failure = NOWHERE;
        errno = EINVAL;
        return -1;
    }
    return (int)syscall(SYS_clock_gettime, clock, time);
}

int main(void) {
    AdAdapter *adapter = ad_adapter_create();
    CHECK(holds(adapter, "window.mark = true"));

    next_failure = ON_THIS_THREAD;
    FAILS(INTERNAL, ad_call(adapter, "eval", "{\"expression\":\"1\"}", out()));
    CHECK(has(reply, "\"code\":\"INTERNAL\"") && has(ad_last_error_message(), "panicked"));
    next_failure = ON_THIS_THREAD;
    CHECK(!ad_adapter_create() && ad_last_error_code() == AD_RESULT_ERR_INTERNAL);
    CHECK(holds(adapter, "window.mark"));

    // The UI thread reads the clock on each turn of its loop.
    next_failure = ON_ANOTHER_THREAD;
    while (next_failure != NOWHERE) {
        AdResult result = ad_call(adapter, "eval", "{\"expression\":\"1\"}", out());
        CHECK(result == AD_RESULT_OK || result == AD_RESULT_ERR_INTERNAL);
    }
    CHECK(holds(adapter, "window.mark"));
    ad_adapter_destroy(adapter);
    return 0;
}
