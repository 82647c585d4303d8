// Every mode of ad_wait. Usage: wait URL

#include "check.h"

static AdAdapter *adapter;

// The wait expires while the page is as it was, and ends once `change` has run.
static void ends_after(AdWaitArgs args, const char *change) {
    args.scope.timeout_ms = 1;
    FAILS(TIMEOUT, ad_wait(adapter, &args, out()));
    CHECK(has(ad_last_error_details(), "last_seen"));
    char script[256];
    snprintf(script, sizeof script, "!!setTimeout(() => { %s }, 20)", change);
    CHECK(holds(adapter, script));
    args.scope.timeout_ms = 0;
    OK(ad_wait(adapter, &args, out()));
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && ad_wait_args_size() == AD_WAIT_ARGS_SIZE);
    adapter = ad_adapter_create();
    OK(ad_open(adapter, argv[1], out()));

    const char *field = ref_of(adapter, "field");
    OK(ad_wait(adapter, &(AdWaitArgs){.element = field, .predicate = "exists"}, out()));
    ends_after((AdWaitArgs){.element = field, .predicate = "enabled"}, "field.disabled = false");
    ends_after((AdWaitArgs){.element = field, .predicate = "actionable"}, "cover.remove()");
    ends_after((AdWaitArgs){.element = field, .predicate = "value", .value = "7"}, "field.value = 7");
    CHECK(holds(adapter, "field.hidden = true"));
    ends_after((AdWaitArgs){.element = field, .predicate = "visible"}, "field.hidden = false");
    ends_after((AdWaitArgs){.window = "paid"}, "document.title = 'All paid'");
    ends_after((AdWaitArgs){.text = "THANK  you"}, "note.textContent = 'Thank you'");
    ends_after((AdWaitArgs){.text = "thank you", .has_count = true}, "note.textContent = ''");
    ends_after((AdWaitArgs){.surfaces.menu = true}, "menu.hidden = false");
    ends_after((AdWaitArgs){.surfaces.menu_closed = true}, "menu.hidden = true");
    ends_after((AdWaitArgs){.surfaces.notification = true}, "setInterval(() => note.append('Saved '), 20)");
    CHECK(has(reply, "Saved"));
    OK(ad_wait(adapter, &(AdWaitArgs){.pause = 1}, out()));

    FAILS(INVALID_ARGS, ad_wait(adapter, NULL, out()));
    FAILS(INVALID_ARGS, ad_wait(adapter, &(AdWaitArgs){0}, out()));
    FAILS(INVALID_ARGS, ad_wait(adapter, &(AdWaitArgs){.pause = 1, .text = "two modes"}, out()));
    FAILS(INVALID_ARGS, ad_wait(adapter, &(AdWaitArgs){.element = field, .predicate = "shiny"}, out()));
    FAILS(INVALID_ARGS, ad_wait(adapter, &(AdWaitArgs){.element = "@e1"}, out()));
    FAILS(WINDOW_NOT_FOUND, ad_wait(adapter, &(AdWaitArgs){.text = "Saved", .scope.window = "w9"}, out()));
    return 0;
}
