/* When has a framework finished answering? Virtual time stands still until it has.
 *
 * A fixed pause would be too short on a busy machine and too long on an idle one. So we wait until
 * it has read all that it was sent, has given the answers that are due, and has every thread
 * asleep: a process that is merely short of a processor is runnable, not asleep. That leaves what
 * it does from a timer, for which there is a quiet spell before time moves on. The spell is skipped
 * in rounds of mere refusals, unless the framework has been seen to use timers. */
#include "http/child_state.h"

#include "http/clock.h"

#define SHORTEST_PAUSE (100 * OL_MICROSECOND)
#define LONGEST_PAUSE (4 * OL_MILLISECOND)
#define PATIENCE (2 * OL_SECOND) /* With one that sleeps on an answer. */
#define BUSY_CPU OL_SECOND       /* With one that computes and owes nothing. */

enum {
    ROUTINE_SPELLS = 3,    /* That are waited out before they are skipped. */
    IDLE_HEARTBEATS = 50,  /* In a row, after which a heartbeat is taken to draw no answer. */
    CHATTY_SPELLS = 50,    /* Broken within one moment. */
    SPINNING_WAITS = 1000, /* Within one moment, and for longer than the timeout. */
};

/* Following the conversation */

static void stir(ol_conduct *conduct)
{
    conduct->stirred = true;
    conduct->seen_idle = false;
}

void ol_child_stir(ol_child *child)
{
    stir(&child->conduct);
    child->conduct.spell_owed = child->conduct.eventful = true;
}

bool ol_conduct_note_event(ol_conduct *conduct, const ol_event *event)
{
    if (event->type == OL_EVENT(HEARTBEAT)) {
        if (conduct->n_heartbeats == IDLE_HEARTBEATS)
            return false;
        conduct->n_heartbeats++;
        if (!conduct->restless)
            stir(conduct);
        return true;
    }
    if (event->type == OL_EVENT(SUBSCRIBED)) {
        conduct->has_subscribed = true;
        conduct->was_cut_off = false;
        conduct->subscribe = OL_SUBSCRIBE_NOT_AWAITED;
    }
    ol_debts_note_event(&conduct->debts, event);
    stir(conduct);
    conduct->n_heartbeats = 0;
    conduct->spell_owed = true;
    conduct->eventful |= !ol_event_is_routine(event);
    return true;
}

static bool is_refusal(const ol_call *call)
{
    return call->type == OL_CALL(DECLINE) || call->type == OL_CALL(DECLINE_INVERSE_OFFERS) ||
           (call->type == OL_CALL(ACCEPT) && call->accept->n_operations == 0);
}

void ol_conduct_note_call(ol_conduct *conduct, const ol_call *call)
{
    ol_debts_note_call(&conduct->debts, call);
    conduct->uses_timers |= conduct->seen_idle && call->type != OL_CALL(SUBSCRIBE);
    conduct->stirred = conduct->spell_owed = true;
    conduct->eventful |= !is_refusal(call);
    conduct->n_heartbeats = 0;
}

/* The world notices a loop that runs through the allocator; this is for any other. */
static void check_for_spinning(ol_child *child)
{
    ol_conduct *conduct = &child->conduct;
    if (conduct->n_waits++ == 0)
        conduct->first_wait = ol_real_now();
    if (conduct->n_waits > SPINNING_WAITS &&
        ol_real_now() - conduct->first_wait > child->config.timeout)
        ol_world_halt(child->world, OL_HALT_FAILED,
                      "%s is spinning: it has kept calling for the timeout of %s with no virtual "
                      "time passing",
                      child->config.name, ol_duration_text(child->config.timeout).text);
}

/* Waiting for a SUBSCRIBE */

static bool is_in_play(const ol_child *child)
{
    return child->process && !ol_world_halted(child->world, NULL);
}

static bool should_subscribe(const ol_child *child)
{
    const ol_roster *roster = child->api.roster;
    return !ol_roster_has_streams(roster) && !ol_roster_was_dismissed(roster);
}

/* The deadline holds until a SUBSCRIBED, so one that is refused again and again is not waited for
 * again and again. */
static bool await_subscribe(ol_child *child)
{
    ol_conduct *conduct = &child->conduct;
    GPid session = ol_process_session(child->process);
    if (conduct->subscribe == OL_SUBSCRIBE_NOT_AWAITED) {
        check_for_spinning(child);
        conduct->subscribe = OL_SUBSCRIBE_AWAITED;
        conduct->to_subscribe =
            (ol_allowance){child->config.timeout, ol_real_now(), ol_session_look_at(session).cpu};
    }
    while (conduct->subscribe == OL_SUBSCRIBE_AWAITED) {
        if (ol_session_has_used(session, conduct->to_subscribe))
            conduct->subscribe = OL_SUBSCRIBE_OVERDUE;
        if (ol_child_turn(child, LONGEST_PAUSE))
            return true;
    }
    bool found_us = child->last_error || conduct->n_refused > 0;
    if (!conduct->has_subscribed)
        ol_world_halt(
            child->world, OL_HALT_FAILED,
            "%s never subscribed: no SUBSCRIBE %s within the timeout of %s%s", child->config.name,
            found_us ? "was accepted" : "came", ol_duration_text(child->config.timeout).text,
            found_us ? ""
                     : "\nIt is told where the master is by {master} in its command, and by "
                       "$MESOS_MASTER.");
    return false;
}

/* Waiting for answers */

/* One wait. Its bounds count from the last progress, so much work is no hang. */
typedef struct {
    ol_child *child;
    uint64_t heard_before;
    ol_time since, cpu_since; /* The second is negative until it has been looked up. */
    uint64_t n_paid;
    size_t unread;
    bool idle, timed_out, nudged;
    ol_time cpu;
} vigil;

static void note_progress(vigil *watch)
{
    watch->since = ol_real_now();
    watch->cpu_since = -1;
    watch->timed_out = false;
}

/* Serving between the two looks wakes it if it is waiting for us, to read its output for one. */
static void observe(vigil *watch)
{
    ol_child *child = watch->child;
    GPid session = ol_process_session(child->process);
    ol_allowance allowance = {child->config.timeout, watch->since, watch->cpu_since};
    watch->timed_out = watch->cpu_since >= 0 && ol_session_has_used(session, allowance);
    ol_session_look first = ol_session_look_at(session);
    size_t unread = ol_http_server_unread(child->server);
    if (unread < watch->unread)
        note_progress(watch);
    watch->unread = unread;
    child->conduct.deaf &= unread > 0;
    watch->cpu = first.cpu;
    if (watch->cpu_since < 0)
        watch->cpu_since = first.cpu;
    watch->idle = first.asleep && !ol_child_serve(child, 0) &&
                  ol_session_slept_through(first, ol_session_look_at(session));
    if (first.asleep && !watch->idle)
        watch->timed_out = false; /* It was only waiting for us. */
    child->conduct.seen_idle |= watch->idle && unread == 0;
}

static ol_time patience(const ol_child *child)
{
    return MAX(MIN(PATIENCE, child->config.timeout), child->config.settle);
}

static bool done_waiting_to_be_read(vigil *watch, ol_time waited)
{
    ol_child *child = watch->child;
    g_autoptr(GString) debts = g_string_new(NULL);
    if (!ol_child_write_debts(child, debts)) {
        child->conduct.deaf |= watch->timed_out || (watch->idle && waited >= patience(child));
        return child->conduct.deaf;
    }
    if (!watch->timed_out)
        return false;
    ol_world_halt(child->world, OL_HALT_FAILED,
                  "%s hangs: it has not read its events within the timeout of %s, and has left %s "
                  "unanswered",
                  child->config.name, ol_duration_text(child->config.timeout).text, debts->str);
    return true;
}

/* One that ignores an offer and one that hangs on it look alike, until they are sent more. */
static void nudge(vigil *watch)
{
    ol_roster_keep_alive(watch->child->api.roster);
    note_progress(watch);
    watch->nudged = true;
}

static bool done_waiting_for_dues(vigil *watch, ol_dues dues, ol_time waited)
{
    ol_child *child = watch->child;
    ol_conduct *conduct = &child->conduct;
    if (!watch->idle && !conduct->restless) {
        if (!watch->timed_out)
            return false;
        conduct->restless = true;
    } else if (child->n_heard != watch->heard_before) {
        /* It may be waiting for what its calls bring; we will be back for the rest. */
        conduct->stirred = true;
        return waited >= child->config.settle;
    } else if (!watch->nudged &&
               waited < MIN(patience(child), dues == OL_DUE ? OL_NEVER : 2 * conduct->slowest)) {
        return false;
    }
    /* On a real clock it may be timing a silence, which a nudge would break. */
    if (dues == OL_DUE && !watch->nudged && !child->config.real_clock) {
        nudge(watch);
        return false;
    }
    ol_debts_give_up(&conduct->debts);
    return true;
}

static bool done_waiting_for_rest(vigil *watch, ol_time waited)
{
    const ol_child_config *config = &watch->child->config;
    ol_conduct *conduct = &watch->child->conduct;
    if (watch->idle) {
        conduct->restless = false;
        return true;
    }
    if (conduct->restless)
        return waited >= config->settle;
    /* Processor time, unlike the clock, does not depend on what else the machine is doing. */
    conduct->restless =
        watch->cpu - watch->cpu_since >= BUSY_CPU || watch->cpu == 0 || watch->timed_out;
    return conduct->restless;
}

static bool done_waiting(vigil *watch)
{
    ol_conduct *conduct = &watch->child->conduct;
    ol_time waited = ol_real_now() - watch->since;
    ol_dues dues = ol_debts_due(&conduct->debts);
    conduct->stirred = false;
    if (watch->unread > 0)
        return done_waiting_to_be_read(watch, waited);
    if (dues != OL_NOTHING_DUE)
        return done_waiting_for_dues(watch, dues, waited);
    return done_waiting_for_rest(watch, waited);
}

/* One long sleep, as at its start, is no habit. */
static void note_sleep(ol_conduct *conduct, ol_time span)
{
    conduct->usual_sleep = MAX(conduct->usual_sleep, MIN(span, conduct->slowest));
    conduct->slowest = MAX(conduct->slowest, span);
}

static void await_answers(ol_child *child)
{
    ol_conduct *conduct = &child->conduct;
    vigil watch = {.child = child, .heard_before = child->n_heard, .n_paid = conduct->debts.n_paid};
    note_progress(&watch);
    ol_time pause = SHORTEST_PAUSE, look_by = watch.since + LONGEST_PAUSE;
    for (;;) {
        bool traffic = ol_child_serve(child, pause);
        if (!is_in_play(child))
            return;
        if (watch.n_paid != conduct->debts.n_paid) {
            watch.n_paid = conduct->debts.n_paid;
            if (conduct->seen_idle)
                note_sleep(conduct, ol_real_now() - watch.since);
            note_progress(&watch);
        }
        pause = traffic ? SHORTEST_PAUSE : MIN(2 * pause, LONGEST_PAUSE);
        bool is_early = traffic || ol_debts_due(&conduct->debts) == OL_DUE;
        if (is_early && ol_real_now() < look_by)
            continue;
        observe(&watch);
        if (!is_in_play(child) || done_waiting(&watch))
            return;
        look_by = ol_real_now() + LONGEST_PAUSE;
    }
}

/* The quiet spell */

static bool needs_spell(ol_child *child)
{
    ol_conduct *conduct = &child->conduct;
    if (!conduct->spell_owed || conduct->chatty)
        return false;
    if (child->config.always_settles || conduct->eventful || conduct->uses_timers)
        return true;
    if (conduct->n_routine_spells == ROUTINE_SPELLS)
        return false;
    conduct->n_routine_spells++;
    return true;
}

/* One that sleeps before the answers that it owes will also sleep before those that it does not,
 * such as the REVIVE after a lost task. */
static ol_time spell_length(const ol_child *child)
{
    if (child->config.always_settles || !child->conduct.eventful)
        return child->config.settle;
    return MAX(child->config.settle, MIN(2 * child->conduct.usual_sleep, patience(child)));
}

/* A timer that is due within the spell has made its thread runnable by the end, however busy the
 * machine, so waiting for rest once more is sure to catch its call. */
static void await_quiet(ol_child *child)
{
    uint64_t before = child->n_heard;
    child->conduct.spell_owed = false;
    ol_time end = ol_time_after(ol_real_now(), spell_length(child));
    for (ol_time left; (left = end - ol_real_now()) > 0 && child->n_heard == before;)
        ol_child_serve(child, MIN(left, LONGEST_PAUSE));
    if (is_in_play(child))
        await_answers(child);
    if (child->n_heard != before && ++child->conduct.n_spells >= CHATTY_SPELLS)
        child->conduct.chatty = true;
}

bool ol_child_settle(void *self)
{
    ol_child *child = self;
    ol_conduct *conduct = &child->conduct;
    ol_child_check_desertion(child);
    if (!child->process || child->free_running)
        return false;
    if (should_subscribe(child) && await_subscribe(child))
        return true;

    uint64_t before = child->n_heard;
    if (is_in_play(child) && conduct->stirred)
        await_answers(child);
    else if (ol_real_now() - child->last_served > OL_MILLISECOND)
        ol_child_serve(child, 0);
    /* Otherwise the spell is put off until what its calls bring has been answered too. */
    bool is_last = child->n_heard == before || child->config.always_settles;
    if (is_in_play(child) && is_last && !should_subscribe(child) && needs_spell(child))
        await_quiet(child);

    if (child->n_heard != before) {
        check_for_spinning(child);
        return true;
    }
    conduct->spell_owed = conduct->eventful = false;
    conduct->n_spells = conduct->n_waits = 0;
    return false;
}
