/* Our own example of a correct scheduler. It puts each task on the first offer that fits, asks for
 * offers only while it has work, and assumes that any message may be lost:
 *
 *   - what it is unsure of, it reconciles or kills again until it has an answer;
 *   - a task that it has given up on and that turns up alive is killed;
 *   - work that has waited long makes it subscribe again, which frees any offer that went astray
 *     and undoes any filter or SUPPRESS that arrived late. */
#include "driver/driver.h"
#include "models/first_fit/fit.h"
#include "models/first_fit/work.h"
#include "models/models.h"
#include "models/task.h"

#include <inttypes.h>
#include <string.h>

/* A long filter costs nothing: the master lifts it when more is free, and REVIVE when we change. */
static const double refuse_seconds = 3600;
static const ol_time answer_due = 45 * OL_SECOND;
static const ol_time patience = 8 * OL_MINUTE;
static const ol_time longest_rest = 5 * OL_MINUTE;
static const ol_time healthy_run = 10 * OL_MINUTE;
enum { FREE_STRIKES = 2, REASONS_SHOWN = 3 };

typedef struct {
    ol_driver *driver;
    ol_ff_book book;
    ol_arena *offer_arena; /* Emptied for each offer, since one event may bring a whole cluster. */
    /* Ends the ids of tasks launched after a restart, whose numbers may have been used by a life
     * that the stored bytes know nothing of. */
    char life[8];

    GQueue ready;   /* Jobs that have pending instances and are not backing off. */
    GQueue doubted; /* Tasks that the master owes us a word about. */
    GHashTable *rescinded;
    bool suppressed, must_revive;

    ol_timers timers;
    ol_timer resubscribe, chase, audit;
} first_fit;

static void set_timer(first_fit *model, ol_timer *timer, ol_time after,
                      void (*fire)(ol_timer *timer, void *model))
{
    ol_timers_set(&model->timers, timer, ol_time_after(ol_driver_now(model->driver), after), fire);
}

/* Keeps `link`, which belongs to `item`, in or out of the queue. Returns whether it was added. */
static bool set_member(GQueue *queue, GList *link, void *item, bool is_member)
{
    if (is_member == (link->data != NULL))
        return false;
    link->data = is_member ? item : NULL;
    (is_member ? g_queue_push_tail_link : g_queue_unlink)(queue, link);
    return is_member;
}

/* Subscribing */

static void subscribe(G_GNUC_UNUSED ol_timer *timer, void *self)
{
    first_fit *model = self;
    Mesos__V1__FrameworkInfo__Capability gpus = MESOS__V1__FRAMEWORK_INFO__CAPABILITY__INIT;
    gpus.has_type = true;
    gpus.type = OL_CAPABILITY(GPU_RESOURCES);
    ol_framework_info info = MESOS__V1__FRAMEWORK_INFO__INIT;
    info.user = "offerlab";
    info.name = "first-fit";
    info.has_failover_timeout = true;
    info.failover_timeout = ol_time_seconds(7 * OL_DAY);
    info.n_capabilities = 1;
    info.capabilities = (Mesos__V1__FrameworkInfo__Capability *[]){&gpus};
    ol_driver_subscribe(model->driver, &info, model->book.framework_id);
    set_timer(model, &model->resubscribe, answer_due, subscribe);
}

/* Ends every hook: asks for offers or for quiet, as the work now stands, and sets the alarm. */
static void conclude(first_fit *model)
{
    const bool has_work = model->ready.length > 0;
    if (ol_driver_is_subscribed(model->driver)) {
        if (has_work && model->must_revive)
            ol_driver_revive(model->driver);
        else if (!has_work && !model->suppressed)
            ol_driver_suppress(model->driver);
        model->suppressed = !has_work;
        model->must_revive = false;

        if (!has_work)
            ol_timers_cancel(&model->timers, &model->resubscribe);
        else if (!ol_timer_is_set(&model->resubscribe))
            set_timer(model, &model->resubscribe, patience, subscribe);
    }
    ol_driver_wake_at(model->driver, ol_timers_next(&model->timers));
}

/* Jobs */

static void review(first_fit *model, ol_ff_job *job)
{
    bool is_ready = ol_ff_pending(job) > 0 && !ol_timer_is_set(&job->rest);
    model->must_revive |= set_member(&model->ready, &job->in_ready, job, is_ready);
}

static void on_rested(ol_timer *timer, void *model)
{
    review(model, OL_OWNER(timer, ol_ff_job, rest));
}

/* Tasks that fail together count as one strike, and each strike doubles the rest. */
static void back_off(first_fit *model, ol_ff_job *job, const ol_ff_task *failed)
{
    if (ol_driver_now(model->driver) - failed->launched_at >= healthy_run)
        job->strikes = 0;
    else if (failed->strikes >= job->strikes && ++job->strikes > FREE_STRIKES) {
        ol_time rest = OL_SECOND << MIN(job->strikes - FREE_STRIKES - 1, 16);
        set_timer(model, &job->rest, MIN(rest, longest_rest), on_rested);
    }
}

/* Doubts */

static void chase(G_GNUC_UNUSED ol_timer *timer, void *self)
{
    first_fit *model = self;
    if (!model->doubted.length || !ol_driver_is_subscribed(model->driver))
        return;
    ol_arena *arena = ol_driver_scratch(model->driver);
    Mesos__V1__Scheduler__Call__Reconcile__Task **asked =
        OL_NEW_ARRAY(arena, Mesos__V1__Scheduler__Call__Reconcile__Task *, model->doubted.length);
    size_t n_asked = 0;
    for (const GList *link = model->doubted.head; link; link = link->next) {
        const ol_ff_task *task = link->data;
        if (!task->job) {
            ol_driver_kill(model->driver, task->id, task->agent);
            continue;
        }
        asked[n_asked] = OL_MESSAGE(arena, scheduler__call__reconcile__task);
        asked[n_asked]->task_id = OL_ID(arena, task_id, task->id);
        asked[n_asked++]->agent_id = task->agent ? OL_ID(arena, agent_id, task->agent) : NULL;
    }
    if (n_asked)
        ol_driver_reconcile(model->driver, asked, n_asked);
    set_timer(model, &model->chase, answer_due, chase);
}

static void set_doubt(first_fit *model, ol_ff_task *task, bool is_doubted)
{
    set_member(&model->doubted, &task->in_doubt, task, is_doubted);
    if (!model->doubted.length)
        ol_timers_cancel(&model->timers, &model->chase);
    else if (!ol_timer_is_set(&model->chase))
        set_timer(model, &model->chase, answer_due, chase);
}

static void doubt_all(first_fit *model, const GQueue *tasks)
{
    for (const GList *link = tasks->head; link; link = link->next)
        set_doubt(model, link->data, true);
}

/* Asks after each task that we know of, and for those that we do not. */
static void audit(G_GNUC_UNUSED ol_timer *timer, void *self)
{
    first_fit *model = self;
    if (!ol_driver_is_subscribed(model->driver))
        return;
    for (guint i = 0; i < model->book.jobs->len; i++)
        doubt_all(model, &((ol_ff_job *)g_ptr_array_index(model->book.jobs, i))->tasks);
    doubt_all(model, &model->book.doomed);
    chase(&model->chase, model);
    ol_driver_reconcile(model->driver, NULL, 0);
}

/* The master reports a lost agent's tasks only once, so a sign of trouble is followed up. */
static void plan_audit(first_fit *model)
{
    if (!ol_timer_is_set(&model->audit))
        set_timer(model, &model->audit, patience, audit);
}

static void kill_task(first_fit *model, ol_ff_task *task)
{
    ol_ff_book_doom(&model->book, task);
    set_doubt(model, task, true);
    if (ol_driver_is_subscribed(model->driver))
        ol_driver_kill(model->driver, task->id, task->agent);
}

static void forget_task(first_fit *model, ol_ff_task *task)
{
    ol_ff_job *job = task->job;
    set_doubt(model, task, false);
    ol_ff_book_remove(&model->book, task);
    if (job)
        review(model, job);
}

/* Offers */

static ol_task_info *place(first_fit *model, ol_ff_job *job, const ol_offer *offer, ol_pool *pool)
{
    ol_arena *arena = model->offer_arena;
    const char *name, *id;
    do {
        name = ol_arena_printf(arena, "%s-%" PRIu64, job->name, ++job->n_launched);
        id = *model->life ? ol_arena_printf(arena, "%s%s", name, model->life) : name;
    } while (g_hash_table_contains(model->book.tasks_by_id, id));

    ol_ff_task *task = ol_ff_book_add(&model->book, job, id, offer->agent_id->value);
    task->launched_at = ol_driver_now(model->driver);
    task->strikes = job->strikes;
    set_doubt(model, task, true);
    return ol_task_build(arena, &(ol_task_spec){.id = id,
                                                .name = name,
                                                .agent = offer->agent_id->value,
                                                .resources = ol_ff_carve(job, pool),
                                                .command = job->name});
}

static void decline(first_fit *model, const ol_offer *offer, const ol_pool *pool)
{
    g_autoptr(GString) why = g_string_new(model->ready.length ? "" : "no task is pending");
    const GList *link = model->ready.head;
    for (int i = 0; link && i < REASONS_SHOWN; link = link->next, i++) {
        const ol_ff_job *job = link->data;
        g_string_append_printf(why, "%s%s: ", i ? "; " : "", job->name);
        ol_ff_fits(job, offer, pool, why);
    }
    if (link)
        g_string_append_printf(why, "; nor do %u more fit", model->ready.length - REASONS_SHOWN);
    ol_driver_decline(model->driver, offer->id->value, refuse_seconds, "%s", why->str);
}

static void on_offer(first_fit *model, const ol_offer *offer)
{
    ol_arena_reset(model->offer_arena);
    ol_pool *pool = ol_pool_new(model->offer_arena, OL_RESOURCES(offer), OL_POOL_EXACT);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    for (const GList *link = model->ready.head; link;) {
        ol_ff_job *job = link->data;
        link = link->next;
        while (ol_ff_pending(job) && ol_ff_fits(job, offer, pool, NULL))
            g_ptr_array_add(tasks, place(model, job, offer, pool));
        review(model, job);
    }
    if (!tasks->len) {
        decline(model, offer, pool);
        return;
    }
    ol_driver_launch(model->driver, offer->id->value, (ol_task_info **)tasks->pdata, tasks->len,
                     refuse_seconds);
    ol_timers_cancel(&model->timers, &model->resubscribe);
}

/* Other events */

static void on_update(first_fit *model, const ol_task_status *status)
{
    ol_driver_acknowledge(model->driver, status);
    const bool is_gone = ol_task_state_is_terminal(status->state) ||
                         status->state == OL_TASK(UNREACHABLE) || status->state == OL_TASK(UNKNOWN);
    ol_ff_task *task = g_hash_table_lookup(model->book.tasks_by_id, status->task_id->value);
    if (!is_gone && !task) {
        const char *agent = status->agent_id ? status->agent_id->value : NULL;
        kill_task(model, ol_ff_book_add(&model->book, NULL, status->task_id->value, agent));
    } else if (!is_gone) {
        set_doubt(model, task, task->job == NULL);
    } else if (task) {
        if (task->job && status->state == OL_TASK(FINISHED)) {
            task->job->wanted -= task->job->wanted > 0;
            task->job->strikes = 0;
        } else if (task->job) {
            back_off(model, task->job, task);
        }
        forget_task(model, task);
    }
    if (is_gone && !status->has_uuid && task)
        plan_audit(model);
}

static void on_subscribed(first_fit *model)
{
    const bool is_return = model->book.framework_id != NULL;
    const char *id = ol_driver_framework_id(model->driver);
    if (g_strcmp0(id, model->book.framework_id) != 0)
        model->book.framework_id = ol_arena_strdup(model->book.arena, id);
    model->suppressed = model->must_revive = false;
    g_hash_table_remove_all(model->rescinded);
    ol_timers_cancel(&model->timers, &model->resubscribe);
    if (is_return)
        audit(&model->audit, model);
}

static void forget_all(first_fit *model, const GQueue *tasks)
{
    while (tasks->head)
        forget_task(model, tasks->head->data);
}

static void on_removed(first_fit *model)
{
    model->book.framework_id = NULL;
    for (guint i = 0; i < model->book.jobs->len; i++)
        forget_all(model, &((ol_ff_job *)g_ptr_array_index(model->book.jobs, i))->tasks);
    forget_all(model, &model->book.doomed);
}

static void on_event(void *self, const ol_event *event)
{
    first_fit *model = self;
    if (event->error) {
        if (strcmp(event->error->message, "Framework has been removed") == 0)
            on_removed(model);
    } else if (!ol_driver_is_subscribed(model->driver)) {
        subscribe(&model->resubscribe, model); /* SUBSCRIBED went missing. */
    } else if (event->subscribed) {
        on_subscribed(model);
    } else if (event->offers) {
        for (size_t i = 0; i < event->offers->n_offers; i++) {
            const ol_offer *offer = event->offers->offers[i];
            if (!g_hash_table_remove(model->rescinded, offer->id->value))
                on_offer(model, offer);
        }
    } else if (event->rescind) {
        /* We hold no offers, so this one has been answered or is still on its way. */
        g_hash_table_add(model->rescinded, g_strdup(event->rescind->offer_id->value));
    } else if (event->update) {
        on_update(model, event->update->status);
    } else if (event->failure) {
        plan_audit(model);
    }
    conclude(model);
}

/* The scheduler interface */

static void connected(void *self)
{
    subscribe(NULL, self);
    conclude(self);
}

static void wake(void *self)
{
    first_fit *model = self;
    while (ol_timers_fire_one(&model->timers, ol_driver_now(model->driver), model))
        continue;
    conclude(model);
}

static void stop(void *self)
{
    first_fit *model = self;
    ol_timers_clear(&model->timers);
    g_hash_table_unref(model->rescinded);
    ol_ff_book_clear(&model->book);
    ol_arena_free(model->offer_arena);
    g_free(model);
}

static bool restore(first_fit *model, ol_bytes stored, ol_error *err)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    const char *text = ol_text_decode(arena, stored, "the stored state", err);
    const cJSON *json = text ? ol_json_parse(arena, text, "the stored state", err) : NULL;
    if (!json)
        return false;
    /* A snapshot's golden serves too. */
    const cJSON *within = cJSON_GetObjectItemCaseSensitive(json, "model");
    if (!ol_ff_book_from_json(&model->book, within ? within : json, err))
        return false;
    for (guint i = 0; i < model->book.jobs->len; i++)
        review(model, g_ptr_array_index(model->book.jobs, i));
    return true;
}

static void *start(ol_driver *driver, const ol_start *start, ol_error *err)
{
    first_fit *model = g_new0(first_fit, 1);
    model->driver = driver;
    model->offer_arena = ol_arena_new();
    model->rescinded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ol_ff_book_init(&model->book);
    if (!start->stored)
        return model;
    g_snprintf(model->life, sizeof model->life, ".%06x", (unsigned)(start->seed & 0xffffff));
    if (restore(model, *start->stored, err))
        return model;
    stop(model);
    return NULL;
}

static cJSON *describe(void *self)
{
    return ol_ff_book_to_json(&((first_fit *)self)->book);
}

static bool store(void *self, ol_arena *arena, const char *format, ol_bytes *bytes, ol_error *err)
{
    if (format)
        return ol_fail(err, "first-fit cannot be stored as %s", format);
    g_autoptr(GString) text = g_string_new(NULL);
    ol_json_write(text, ol_json_adopt(arena, describe(self)), OL_JSON_ONE_LINE);
    *bytes = (ol_bytes){(uint8_t *)ol_arena_strndup(arena, text->str, text->len), text->len};
    return true;
}

static bool submit(void *self, const ol_work *work, ol_error *err)
{
    first_fit *model = self;
    ol_ff_job *job = ol_ff_book_submit(&model->book, work, err);
    if (!job)
        return false;
    model->must_revive = true; /* What was declined may suit the new needs. */
    review(model, job);
    conclude(model);
    return true;
}

static bool cancel(void *self, const ol_work *work, ol_error *err)
{
    first_fit *model = self;
    for (guint i = 0; work->all && i < model->book.jobs->len; i++) {
        ol_ff_job *job = g_ptr_array_index(model->book.jobs, i);
        job->wanted -= ol_ff_pending(job);
        review(model, job);
    }
    if (!work->all) {
        const char *name = ol_ff_job_name(work);
        ol_ff_job *job = g_hash_table_lookup(model->book.jobs_by_name, name);
        if (!job)
            return ol_fail(err, "no job called '%s' has been submitted", name);
        job->wanted -= work->has_instances ? MIN(work->instances, job->wanted) : job->wanted;
        while (job->tasks.length > job->wanted)
            kill_task(model, job->tasks.tail->data);
        review(model, job);
    }
    conclude(model);
    return true;
}

static size_t demands(void *self, ol_arena *arena, ol_demand **list)
{
    const GPtrArray *jobs = ((first_fit *)self)->book.jobs;
    *list = OL_NEW_ARRAY(arena, ol_demand, jobs->len);
    for (guint i = 0; i < jobs->len; i++) {
        const ol_ff_job *job = g_ptr_array_index(jobs, i);
        (*list)[i] = (ol_demand){.match = ol_arena_printf(arena, "%s-*", job->name),
                                 .instances = (uint32_t)MIN(job->wanted, UINT32_MAX),
                                 .backing_off = ol_timer_is_set(&job->rest),
                                 .key = job};
    }
    return jobs->len;
}

static bool fits(G_GNUC_UNUSED void *self, const void *job, const ol_offer *offer)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    return ol_ff_fits(job, offer, ol_pool_new(arena, OL_RESOURCES(offer), OL_POOL_EXACT), NULL);
}

const ol_scheduler ol_model_first_fit = {
    .terms = {.name = "first-fit",
              .submit_keys = (const char *const[]){"name", "instances", "cpus", "mem", "disk",
                                                   "gpus", "ports", "constraints", NULL},
              .check_work = ol_ff_check_work},
    .start = start,
    .stop = stop,
    .connected = connected,
    .silent = connected,
    .event = on_event,
    .wake = wake,
    .submit = submit,
    .cancel = cancel,
    .describe = describe,
    .store = store,
    .demands = demands,
    .fits = fits,
};
