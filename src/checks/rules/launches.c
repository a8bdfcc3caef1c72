/* valid-launch and unique-ids: the master has judged, and the scheduler is blamed unless the
 * scenario expects the refusal or caused it. */
#include "checks/rules/watch.h"

/* An ended task's id is free, and one or two tries may be bad luck. */
enum { BOUNCES_ALLOWED = 2 };

typedef struct {
    ol_watch *watch;
    GHashTable *unfreed; /* Task ids that stay taken because an acknowledgement did not arrive. */
    GHashTable *bounces; /* By task id, the count at `bounced_at`. */
    ol_time bounced_at;
} launches;

static void *begin(ol_watch *watch)
{
    launches *self = OL_NEW(watch->arena, launches);
    *self = (launches){watch, .unfreed = ol_key_table(watch->arena),
                       .bounces = ol_key_table(watch->arena)};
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

/* An agent turns a task away while the executor of the last one with its id is still exiting. A
 * scheduler that answers with the same launch again would go on for ever. */
static void read_update(launches *self, const ol_record *record)
{
    const ol_task_status *status = record->event->update ? record->event->update->status : NULL;
    if (!status || !status->has_reason || status->reason != OL_REASON(TASK_INVALID) ||
        status->state == OL_TASK(ERROR) || record->fate != OL_FATE_DELIVERED ||
        !self->watch->rules->scenario->simulated)
        return;
    if (record->time != self->bounced_at)
        g_hash_table_remove_all(self->bounces);
    self->bounced_at = record->time;
    const char *task = status->task_id->value;
    gpointer key = OL_KEY(ol_key_of(task));
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(self->bounces, key)) + 1;
    g_hash_table_insert(self->bounces, key, GUINT_TO_POINTER(count));
    if (count > BOUNCES_ALLOWED)
        ol_blame(self->watch, OL_UNIQUE_IDS, task,
                 "it keeps relaunching under the id %s, which the agent turns away: %s", task,
                 status->message ? status->message : "the task is invalid");
}

static void read_record(void *state, const ol_record *record)
{
    launches *self = state;
    if (record->kind == OL_RECORD_REFUSED)
        read_refusal(self, record->refusal);
    else if (record->kind == OL_RECORD_EVENT)
        read_update(self, record);
    else if (record->fate != OL_FATE_DELIVERED && record->call->acknowledge)
        g_hash_table_insert(
            self->unfreed, OL_KEY(ol_key_of(OL_ID_TEXT(record->call->acknowledge->task_id))),
            ol_arena_copy(self->watch->arena, &(ol_time){OL_NEVER}, 1, sizeof(ol_time)));
}

const ol_checker ol_check_launches = {
    .topics = OL_ON(REFUSED) | OL_ON_CALL(ACKNOWLEDGE) | OL_ON_EVENT(UPDATE),
    .judges_scripted = true,
    .begin = begin,
    .read = read_record,
};
