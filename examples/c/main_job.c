// Opens a page in a hidden browser, fills a field and clicks by ref, and saves a screenshot.
//
//   main_job [-f FIELD] [-t TEXT] [-c NAME]... [-o FILE.png] [URL]
//
// FIELD and NAME are how the names of elements begin. Without -f it takes the page's first text field, and
// without -c the first button after that field. Without a URL it opens examples/page.html.

#define _POSIX_C_SOURCE 200809L

#include <agent_dock.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_CLICKS 16
#define REF_SIZE 96

static AdAdapter *adapter;
static char *reply;  // The latest envelope.

static void check(bool ok) {
    if (ok) return;
    const char *suggestion = ad_last_error_suggestion();
    fprintf(stderr, "error: %s\n%s\n", ad_last_error_message(), suggestion ? suggestion : "");
    exit(1);
}

// Frees the latest envelope and returns the place for the next.
static char **next_reply(void) {
    ad_free_string(reply);
    return &reply;
}

static void snapshot(void) {
    check(ad_snapshot(adapter, NULL, AD_SNAPSHOT_SURFACE_WINDOW, 0, true, false, next_reply()) == AD_RESULT_OK);
}

// Copies the ref of the first node at or after `from` that has one of `roles` and a name that begins with
// `name`, and returns its place, or NULL. A real program would use a JSON library.
static const char *find(const char *from, const char *roles, const char *name, char ref[REF_SIZE]) {
    const char *opening = "{\"role\":";
    for (const char *node = strstr(from, opening); node; node = strstr(node + 1, opening)) {
        char role[40], label[1024] = "", fields[2048];
        snprintf(fields, sizeof fields, "%.*s", (int)sizeof fields - 1, node + 1);
        char *next_node = strstr(fields, opening);
        if (next_node) *next_node = '\0';
        const char *ref_field = strstr(fields, "\"ref_id\":\"");
        if (!ref_field || sscanf(fields, "\"role\":%39[^,],\"name\":\"%1023[^\"]", role, label) < 1) continue;
        if (strstr(roles, role) && strncmp(label, name, strlen(name)) == 0) {
            sscanf(ref_field, "\"ref_id\":\"%95[^\"]", ref);
            return node;
        }
    }
    return NULL;
}

// Looks again and again, because a page may add the element long after it has loaded.
static const char *await(const char *roles, const char *name, char ref[REF_SIZE]) {
    for (time_t end = time(NULL) + 30; time(NULL) < end; nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL)) {
        snapshot();
        const char *node = find(reply, roles, name, ref);
        if (node) return node;
    }
    fprintf(stderr, "error: the page has no %s whose name begins with \"%s\"\n", roles, name);
    exit(1);
}

static AdResult act(const char *verb, const char *ref, AdAction action) {
    AdResult result = ad_execute_by_ref(adapter, ref, &action, AD_POLICY_KIND_HEADLESS, next_reply());
    printf("%s %s\n  %s\n", verb, ref, reply);
    return result;
}

static void click_named(const char *name) {
    char ref[REF_SIZE];
    AdResult result = AD_RESULT_ERR_STALE_REF;
    // If the element changed after the snapshot, nothing was clicked: look again.
    for (int attempt = 0; attempt < 3 && result == AD_RESULT_ERR_STALE_REF; attempt++) {
        await("\"button\" or \"link\"", name, ref);
        result = act("click", ref, (AdAction){.kind = AD_ACTION_KIND_CLICK});
    }
    check(result == AD_RESULT_OK);
}

// Prints the start of the page as a model would read it.
static void print_page(void) {
    check(ad_call(adapter, "snapshot", "{\"max_chars\":2000}", next_reply()) == AD_RESULT_OK);
    const char *opening = "\"text\":\"";
    for (const char *c = strstr(reply, opening) + strlen(opening); *c != '"'; c++) {
        bool escaped = *c == '\\';
        c += escaped;
        putchar(escaped && *c == 'n' ? '\n' : *c);
    }
    putchar('\n');
}

static void save_screenshot(const char *path) {
    char *args = NULL;
    size_t size;
    FILE *json = open_memstream(&args, &size);
    fputs("{\"path\":\"", json);
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        fprintf(json, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    }
    fputs("\"}", json);
    fclose(json);
    check(ad_call(adapter, "screenshot", args, next_reply()) == AD_RESULT_OK);
    printf("screenshot\n  %s\n", reply);
    free(args);
}

int main(int argc, char **argv) {
    const char *field = NULL, *text = "agent-dock", *picture = "screenshot.png", *clicks[MAX_CLICKS];
    int click_count = 0;
    for (int option; (option = getopt(argc, argv, "f:t:c:o:")) != -1;) {
        if (option == 'f') field = optarg;
        else if (option == 't') text = optarg;
        else if (option == 'o') picture = optarg;
        else if (option == 'c' && click_count < MAX_CLICKS) clicks[click_count++] = optarg;
        else {
            fputs("usage: main_job [-f FIELD] [-t TEXT] [-c NAME]... [-o FILE.png] [URL]\n", stderr);
            return 2;
        }
    }

    check(ad_init(AD_ABI_VERSION_MAJOR) == AD_RESULT_OK);
    check((adapter = ad_adapter_create()) != NULL);
    check(ad_open(adapter, optind < argc ? argv[optind] : "examples/page.html", next_reply()) == AD_RESULT_OK);
    printf("open\n  %s\n", reply);

    const char *field_roles = "\"textbox\" or \"searchbox\"";
    char field_ref[REF_SIZE], button_ref[REF_SIZE];
    snapshot();
    const char *node = field ? await(field_roles, field, field_ref) : find(reply, field_roles, "", field_ref);
    bool has_button = node && find(node, "\"button\"", "", button_ref);
    AdAction fill = {.kind = AD_ACTION_KIND_SET_VALUE, .text = text}, click = {.kind = AD_ACTION_KIND_CLICK};
    if (node) check(act("fill", field_ref, fill) == AD_RESULT_OK);
    else puts("The page has no text field to fill.");
    if (has_button && click_count == 0) check(act("click", button_ref, click) == AD_RESULT_OK);
    for (int i = 0; i < click_count; i++) click_named(clicks[i]);

    print_page();
    save_screenshot(picture);

    ad_free_string(reply);
    ad_adapter_destroy(adapter);
    return 0;
}
