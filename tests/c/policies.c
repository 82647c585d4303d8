// Acts once for each character that it reads: a digit clicks with that policy, and "k" presses a key with the
// default one. Then it prints the page's title as a number. Usage: policies URL

#include "check.h"

int main(int argc, char **argv) {
    CHECK(argc == 2);
    AdExactWindowInfo window;
    AdAdapter *adapter = open_window(argv[1], &window);
    AdNativeHandle button;
    OK(ad_find_exact(adapter, &window, &(AdFindQuery){.role = "button"}, &button));
    const AdAction click = {.kind = AD_ACTION_KIND_CLICK}, press = {.kind = AD_ACTION_KIND_PRESS_KEY, .key = "Enter"};
    for (int asked = getchar(); asked != EOF; asked = getchar()) {
        AdActionResult result;
        OK(asked == 'k' ? ad_execute_action(adapter, &button, &press, &result)
                        : ad_execute_action_with_policy(adapter, &button, &click, asked - '0', &result));
        OK(ad_call(adapter, "eval", "{\"expression\":\"+document.title\"}", out()));
        CHECK(puts(reply) != EOF && fflush(stdout) == 0);
        ad_free_action_result(&result);
    }
    return 0;
}
