// Prints a line, and expects its web process to be killed before its input ends. Usage: crash URL

#include "check.h"

int main(int argc, char **argv) {
    CHECK(argc == 2);
    const AdFindQuery query = {.role = "button"};
    AdExactWindowInfo before;
    AdAdapter *adapter = open_window(argv[1], &before);
    AdNativeHandle button, again;
    OK(ad_find_exact(adapter, &before, &query, &button));
    CHECK(puts("ready") != EOF && fflush(stdout) == 0 && getchar() == EOF);

    CHECK(ad_find_exact(adapter, &before, &query, &again) != AD_RESULT_OK);
    FAILS(WINDOW_NOT_FOUND, ad_find_exact(adapter, &before, &query, &again));
    OK(ad_open(adapter, argv[1], out()));
    FAILS(WINDOW_NOT_FOUND, ad_find_exact(adapter, &before, &query, &again));
    AdActionResult result;
    FAILS(STALE_REF, ad_execute_action(adapter, &button, &(AdAction){.kind = AD_ACTION_KIND_CLICK}, &result));

    AdExactWindowList *list;
    OK(ad_list_windows_exact(adapter, NULL, &list));
    CHECK(is(ad_exact_window_list_get(list, 0)->id, before.id));
    OK(ad_find_exact(adapter, ad_exact_window_list_get(list, 0), &query, &again));
    return 0;
}
