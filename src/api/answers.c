#include "api/answers.h"

#include "mesos/message_fields.h"
#include "support/text.h"

typedef struct {
    const char *offer_id;
    size_t n_accepts;
    const ol_task_info **tasks; /* Ends with NULL. */
    size_t n_tasks;
    bool declined;
    double refuse_seconds;
    const char *reason, *refusal; /* The scheduler's, and the master's first. */
} answer;

struct ol_answers {
    ol_arena *arena;
    GHashTable *by_offer;
    const answer *first_accepted;
};

ol_answers *ol_answers_new(ol_arena *arena)
{
    ol_answers *answers = OL_NEW(arena, ol_answers);
    answers->arena = arena;
    answers->by_offer = ol_arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                       (GDestroyNotify)g_hash_table_unref);
    return answers;
}

/* A script may use an id again, and then only its latest answer counts. */
static answer *open_answer(ol_answers *answers, const char *offer_id)
{
    answer *fresh = OL_NEW(answers->arena, answer);
    fresh->offer_id = ol_arena_strdup(answers->arena, offer_id);
    g_hash_table_insert(answers->by_offer, (char *)fresh->offer_id, fresh);
    return fresh;
}

static answer *answer_to(ol_answers *answers, const char *offer_id)
{
    answer *found = g_hash_table_lookup(answers->by_offer, offer_id);
    return found ? found : open_answer(answers, offer_id);
}

static void add_tasks(ol_arena *arena, answer *to, ol_task_info *const *tasks, size_t n_tasks)
{
    if (!to->tasks)
        to->tasks = ol_list_grow(arena, NULL, 0, sizeof *to->tasks);
    for (size_t i = 0; i < n_tasks; i++) {
        to->tasks[to->n_tasks++] = ol_message_copy(arena, tasks[i]);
        to->tasks = ol_list_grow(arena, to->tasks, to->n_tasks, sizeof *to->tasks);
    }
}

static void read_accept(ol_answers *answers, const Mesos__V1__Scheduler__Call__Accept *accept)
{
    for (size_t i = 0; i < accept->n_offer_ids; i++) {
        answer *to = answer_to(answers, accept->offer_ids[i]->value);
        to->n_accepts++;
        if (!answers->first_accepted)
            answers->first_accepted = to;
        for (size_t j = 0; j < accept->n_operations; j++) {
            const ol_operation *operation = accept->operations[j];
            if (operation->type == OL_OPERATION(LAUNCH) && operation->launch)
                add_tasks(answers->arena, to, operation->launch->task_infos,
                          operation->launch->n_task_infos);
            if (operation->type == OL_OPERATION(LAUNCH_GROUP) && operation->launch_group) {
                const Mesos__V1__TaskGroupInfo *group = operation->launch_group->task_group;
                add_tasks(answers->arena, to, group->tasks, group->n_tasks);
            }
        }
    }
}

/* As a master does, takes a negative filter for none. */
static double seconds_refused(double asked)
{
    static const Mesos__V1__Filters unset = MESOS__V1__FILTERS__INIT;
    return asked >= 0 ? asked : unset.refuse_seconds;
}

static void read_decline(ol_answers *answers, const Mesos__V1__Scheduler__Call__Decline *decline)
{
    for (size_t i = 0; i < decline->n_offer_ids; i++) {
        answer *to = answer_to(answers, decline->offer_ids[i]->value);
        const Mesos__V1__Filters *filters = decline->filters;
        to->declined = true;
        to->refuse_seconds =
            seconds_refused(filters && filters->has_refuse_seconds ? filters->refuse_seconds : -1);
    }
}

static void note_refusal(ol_answers *answers, Mesos__V1__OfferID *const *ids, size_t n_ids,
                         const char *why)
{
    for (size_t i = 0; i < n_ids; i++) {
        answer *to = answer_to(answers, ids[i]->value);
        if (!to->refusal)
            to->refusal = ol_arena_strdup(answers->arena, why);
    }
}

static void read_record(void *context, const ol_record *record)
{
    ol_answers *answers = context;
    if (!record->driver || ol_driver_index(record->driver) != 0)
        return;
    if (record->kind == OL_RECORD_EVENT && record->event->offers) {
        for (size_t i = 0; i < record->event->offers->n_offers; i++)
            open_answer(answers, record->event->offers->offers[i]->id->value);
    } else if (record->kind == OL_RECORD_CALL) {
        if (record->call->type == OL_CALL(ACCEPT) && record->call->accept)
            read_accept(answers, record->call->accept);
        if (record->call->type == OL_CALL(DECLINE) && record->call->decline)
            read_decline(answers, record->call->decline);
    } else if (record->kind == OL_RECORD_REASON && record->note.subject) {
        answer_to(answers, record->note.subject)->reason =
            ol_arena_strdup(answers->arena, record->note.text);
    } else if (record->kind == OL_RECORD_REFUSED && record->refusal->call) {
        const ol_call *call = record->refusal->call;
        if (call->accept)
            note_refusal(answers, call->accept->offer_ids, call->accept->n_offer_ids,
                         record->refusal->message);
        if (call->decline)
            note_refusal(answers, call->decline->offer_ids, call->decline->n_offer_ids,
                         record->refusal->message);
    }
}

ol_trace_reader ol_answers_reader(ol_answers *answers)
{
    return (ol_trace_reader){read_record, answers};
}

static const answer *find(const ol_answers *answers, const char *offer_id, ol_error *err)
{
    const answer *found = offer_id ? g_hash_table_lookup(answers->by_offer, offer_id) : NULL;
    if (!found)
        ol_error_set(err, "no offer '%s' has been made", offer_id ? offer_id : "");
    return found;
}

/* Fails with what was expected, and what happened instead. */
static bool explain(const answer *given, const char *expected, ol_error *err)
{
    g_autoptr(GString) what = g_string_new(NULL);
    if (given->n_accepts > 1)
        g_string_printf(what, "accepted it %zu times", given->n_accepts);
    else if (given->n_accepts)
        g_string_printf(what, "accepted it with %zu task%s", given->n_tasks,
                        ol_plural(given->n_tasks));
    else if (given->declined)
        g_string_printf(what, "declined it for %s s", ol_number_text(given->refuse_seconds).text);
    else
        g_string_assign(what, "has not answered it");
    if (given->n_accepts && given->declined)
        g_string_append(what, ", and declined it too");
    if (given->reason)
        ol_text_append_visible(g_string_append(what, ": "), given->reason);
    if (given->refusal)
        ol_text_append_visible(g_string_append(what, "; the master refused that: "),
                               given->refusal);
    return ol_fail(err, "expected %s the offer '%s', but the scheduler %s", expected,
                   given->offer_id, what->str);
}

const ol_task_info *const *ol_answers_launched(const ol_answers *answers, const char *offer_id,
                                               size_t *n_tasks, ol_error *err)
{
    const answer *given = find(answers, offer_id, err);
    bool holds = given && ((given->n_accepts == 1 && given->n_tasks && !given->refusal) ||
                           explain(given, "a launch on", err));
    if (n_tasks)
        *n_tasks = holds ? given->n_tasks : 0;
    return holds ? given->tasks : NULL;
}

bool ol_answers_not_launched(const ol_answers *answers, const char *offer_id, ol_error *err)
{
    const answer *given = offer_id ? find(answers, offer_id, err) : answers->first_accepted;
    if (!given)
        return !offer_id;
    return given->n_accepts == 0 || explain(given, "no launch on", err);
}

bool ol_answers_declined(const ol_answers *answers, const char *offer_id, double refuse_seconds,
                         ol_error *err)
{
    const answer *given = find(answers, offer_id, err);
    if (!given)
        return false;
    refuse_seconds = seconds_refused(refuse_seconds);
    if (given->declined && !given->n_accepts && !given->refusal &&
        given->refuse_seconds == refuse_seconds)
        return true;
    g_autofree char *expected =
        g_strdup_printf("a decline for %s s of", ol_number_text(refuse_seconds).text);
    return explain(given, expected, err);
}
