/* valid-launch and unique-ids: the master has judged, and the scheduler is blamed unless the
 * scenario expects the refusal or caused it. */
#include "checks/rules/watch.h"

typedef struct {
    ol_watch *watch;
    GHashTable *unfreed; /* Task ids that stay taken because an acknowledgement did not arrive. */
} launches;

static void *begin(ol_watch *watch)
{
    launches *self = OL_NEW(watch->arena, launches);
    *self = (launches){watch, ol_key_table(watch->arena)};
    return self;
}

/* In a simulation a call can cross the end of its stream, so only a script is held to this. */
static void blame_call(ol_watch *watch, const ol_refusal *refusal)
{
    ol_call_type type = refusal->call->type;
    ol_error why;
    bool is_malformed = !ol_call_check(refusal->call, &why);
    if (type == OL_CALL(ACKNOWLEDGE) ||
        (watch->rules->scenario->simulated && !(is_malformed && type == OL_CALL(ACCEPT))))
        return;
    ol_blame(watch, OL_VALID_LAUNCH, NULL, "the master refused the call %s: %s",
             OL_ENUM_NAME(scheduler__call__type, type), refusal->message);
}

/* It could not know that the id was still taken, unless it has just been refused for that. */
static bool is_excused(const launches *self, const char *task)
{
    ol_time *refused_at = g_hash_table_lookup(self->unfreed, OL_KEY(ol_key_of(task)));
    if (!refused_at || *refused_at == ol_watch_now(self->watch))
        return false;
    *refused_at = ol_watch_now(self->watch);
    return true;
}

static void read_refusal(const launches *self, const ol_refusal *refusal)
{
    ol_watch *watch = self->watch;
    const char *task = refusal->task_id;
    if (refusal->kind == OL_REFUSED_OFFERS || ol_refusal_is_expected(watch, refusal))
        return;
    if (refusal->kind == OL_REFUSED_CALL)
        blame_call(watch, refusal);
    else if (!task)
        ol_blame(watch, OL_VALID_LAUNCH, NULL, "the master dropped an operation: %s",
                 refusal->message);
    else if (refusal->kind != OL_REFUSED_ID || !is_excused(self, task))
        ol_blame(watch, refusal->kind == OL_REFUSED_ID ? OL_UNIQUE_IDS : OL_VALID_LAUNCH, task,
                 "the master refused task %s: %s", task, refusal->message);
}

static void read_record(void *state, const ol_record *record)
{
    launches *self = state;
    if (record->kind == OL_RECORD_REFUSED)
        read_refusal(self, record->refusal);
    else if (record->fate != OL_FATE_DELIVERED && record->call->acknowledge)
        g_hash_table_insert(
            self->unfreed, OL_KEY(ol_key_of(OL_ID_TEXT(record->call->acknowledge->task_id))),
            ol_arena_copy(self->watch->arena, &(ol_time){OL_NEVER}, 1, sizeof(ol_time)));
}

const ol_checker ol_check_launches = {
    .topics = OL_ON(REFUSED) | OL_ON_CALL(ACKNOWLEDGE),
    .judges_scripted = true,
    .begin = begin,
    .read = read_record,
};
