// The confirm callback and the queue. Takes the URL of a page.

#include "check.h"

#include <semaphore.h>

static AdAdapter *adapter;
static sem_t asked;
static uint64_t latest;

static AdResult store(const char *key, const AdCaller *caller) {
    char args[160];
    snprintf(args, sizeof args, "{\"cmd\":\"Storage.localStorageSet\",\"args\":{\"key\":\"%s\",\"value\":\"v\"}}", key);
    return ad_call_as(adapter, caller, "page_exec", args, out());
}

static int32_t give(void *verdict, uint64_t id, const char *json) {
    CHECK(has(json, "\"cmd\":\"Storage.localStorageSet\"") && has(json, "\"kind\":\"danger\""));
    latest = id;
    if (*(int32_t *)verdict == AD_CONFIRM_LATER) sem_post(&asked);
    return *(int32_t *)verdict;
}

static int32_t call_back(void *unused, uint64_t id, const char *json) {
    (void)unused, (void)json;
    FAILS(POLICY_DENIED, store("nested", NULL));
    CHECK(holds(adapter, "true"));
    FAILS(INVALID_ARGS, ad_answer_confirmation(adapter, id, "{\"aprove\":true}"));
    OK(ad_answer_confirmation(adapter, id, "{\"approve\":true}"));
    out();
    return AD_CONFIRM_DENY;
}

typedef struct {
    const char *key;
    AdCaller caller;
    AdResult result;
    uint64_t id;
    pthread_t thread;
} Waiter;

static void *wait_for_answer(void *argument) {
    Waiter *waiter = argument;
    waiter->result = store(waiter->key, &waiter->caller);
    out();
    return NULL;
}

static void start(Waiter *waiter) {
    waiter->thread = spawn(wait_for_answer, waiter);
    while (sem_wait(&asked) != 0) continue;
    waiter->id = latest;
}

static AdResult finish(Waiter *waiter) {
    join(waiter->thread);
    return waiter->result;
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && sem_init(&asked, 0, 0) == 0);
    adapter = ad_adapter_create();
    OK(ad_open(adapter, argv[1], out()));
    FAILS(POLICY_DENIED, store("nobody", NULL));

    int32_t verdict = AD_CONFIRM_DENY;
    OK(ad_set_confirm_callback(adapter, give, &verdict));
    FAILS(POLICY_DENIED, store("denied", NULL));
    verdict = 77;
    FAILS(POLICY_DENIED, store("unknown", NULL));
    verdict = AD_CONFIRM_APPROVE;
    OK(store("approved", NULL));
    OK(ad_set_confirm_callback(adapter, call_back, NULL));
    OK(store("answered", NULL));

    verdict = AD_CONFIRM_LATER;
    OK(ad_set_confirm_callback(adapter, give, &verdict));
    AdCancelToken *token = ad_cancel_token_create();
    Waiter cancelled = {.key = "cancelled", .caller = {.cancel = token}};
    Waiter later = {.key = "later"}, covered = {.key = "covered"}, orphan = {.key = "orphan"};
    start(&cancelled), start(&later), start(&covered);
    OK(ad_list_confirmations(adapter, out()));
    CHECK(has(strstr(strstr(reply, "cancelled"), "later"), "covered"));
    OK(ad_cancel_token_cancel(token));
    FAILS(ACTION_FAILED, ad_answer_confirmation(adapter, cancelled.id, "{\"approve\":true}"));
    CHECK(finish(&cancelled) == AD_RESULT_ERR_CANCELLED);
    OK(ad_answer_confirmation(adapter, later.id, "{\"approve\":true,\"dangerAutoOkMs\":60000}"));
    CHECK(finish(&later) == AD_RESULT_OK && finish(&covered) == AD_RESULT_OK);
    CHECK(holds(adapter, "Object.keys(localStorage).sort() == 'answered,approved,covered,later'"));

    OK(ad_call(adapter, "close", NULL, out()));
    OK(ad_open(adapter, argv[1], out()));
    start(&orphan);
    ad_adapter_destroy(adapter);
    CHECK(finish(&orphan) != AD_RESULT_OK);
    ad_cancel_token_free(token);
    out();
    return 0;
}
