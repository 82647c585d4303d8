// Makes the library panic, with no help from it: Rust's clock panics when clock_gettime fails.

#include "check.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>

static __thread bool clock_is_broken;

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (!clock_is_broken) return (int)syscall(SYS_clock_gettime, clock, time);
    errno = EINVAL;
    return -1;
}

int main(void) {
    AdAdapter *adapter = ad_adapter_create();
    CHECK(holds(adapter, "window.mark = true"));

    clock_is_broken = true;
    FAILS(INTERNAL, ad_call(adapter, "eval", "{\"expression\":\"1\"}", out()));
    CHECK(has(reply, "\"code\":\"INTERNAL\"") && has(ad_last_error_message(), "panicked"));
    CHECK(!ad_adapter_create() && ad_last_error_code() == AD_RESULT_ERR_INTERNAL);
    clock_is_broken = false;

    CHECK(holds(adapter, "window.mark"));
    ad_adapter_destroy(adapter);
    return 0;
}
