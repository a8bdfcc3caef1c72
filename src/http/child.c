#include "http/child_state.h"

#include "http/clock.h"
#include "support/text.h"

/* From SIGTERM to SIGKILL. */
#define GRACE OL_SECOND

ol_child *ol_child_new(ol_error *err)
{
    ol_http_server *server = ol_http_server_new(0, err);
    if (!server)
        return NULL;
    ol_child *child = g_new(ol_child, 1);
    *child = (ol_child){.server = server, .tail = g_string_new(NULL)};
    return child;
}

void ol_child_free(ol_child *child)
{
    ol_http_server_free(child->server);
    ol_roster_free(child->api.roster);
    ol_debts_clear(&child->conduct.debts);
    g_string_free(child->tail, TRUE);
    g_free(child->ending);
    g_free(child->last_error);
    g_free(child);
}

uint16_t ol_child_port(const ol_child *child)
{
    return ol_http_server_port(child->server);
}

bool ol_child_is_running(const ol_child *child)
{
    return child->process != NULL;
}

void ol_child_set_free_running(ol_child *child, bool free_running)
{
    child->free_running = free_running;
}

/* The process */

static void *start(G_GNUC_UNUSED ol_driver *driver, const ol_start *how, ol_error *err)
{
    ol_child *child = how->context;
    if (how->stored) {
        ol_error_set(err, "a command keeps its own state, so it cannot restart 'from' another");
        return NULL;
    }
    ol_debts_clear(&child->conduct.debts);
    child->conduct = (ol_conduct){0};
    g_clear_pointer(&child->ending, g_free);
    child->process = ol_process_start(&child->config.program, child->tail, err);
    if (!child->process)
        return NULL;
    ol_http_server_attach(child->server, &child->api);
    return child;
}

/* What a dead process had begun to send must not be taken for its successor's. */
static void bury(ol_child *child)
{
    ol_process_free(g_steal_pointer(&child->process));
    ol_http_server_attach(child->server, NULL);
    ol_time give_up = ol_real_now() + GRACE;
    while (ol_http_server_turn(child->server, 0) && ol_real_now() < give_up)
        continue;
}

/* The master is out of reach from here on, so a restart is never turned into a TEARDOWN. */
static void stop(void *self)
{
    ol_child *child = self;
    if (!child->process)
        return;
    ol_process_terminate(child->process);
    ol_http_server_attach(child->server, NULL);
    ol_time give_up = ol_real_now() + GRACE;
    GPid session = ol_process_session(child->process);
    while ((ol_process_poll(child->process) || ol_session_look_at(session).n_threads > 0) &&
           ol_real_now() < give_up)
        ol_http_server_turn(child->server, OL_MILLISECOND / 2);
    bury(child);
}

static void note_ending(ol_child *child)
{
    bool crashed = !ol_process_succeeded(child->process);
    child->ending = g_strdup(ol_process_ending(child->process));
    child->n_heard++;
    ol_http_server_turn(child->server, 0);
    bury(child);
    if (!child->conduct.has_subscribed) {
        ol_world_halt(child->world, OL_HALT_FAILED, "%s %s before it subscribed: it %s",
                      child->config.name, crashed ? "crashed" : "ended", child->ending);
    } else if (crashed) {
        g_autofree char *how =
            g_strdup_printf("%s crashed: it %s", child->config.name, child->ending);
        ol_driver_crashed(child->driver, how);
    }
}

static void put_off_keep_alive(ol_child *child)
{
    child->keep_alive_at =
        ol_time_after(ol_real_now(), MAX(child->config.heartbeat_interval, OL_SECOND));
}

/* The virtual clock may stand still for long, and the framework counts heartbeats by its own. */
static void keep_alive(ol_child *child)
{
    if (child->config.real_clock || ol_real_now() < child->keep_alive_at)
        return;
    put_off_keep_alive(child);
    if (ol_driver_is_subscribed(child->driver))
        ol_roster_keep_alive(child->api.roster);
}

bool ol_child_serve(ol_child *child, ol_time wait)
{
    keep_alive(child);
    bool traffic = ol_http_server_turn(child->server, wait);
    child->last_served = ol_real_now();
    if (child->process && !ol_process_poll(child->process))
        note_ending(child);
    return traffic;
}

bool ol_child_turn(ol_child *child, ol_time wait)
{
    uint64_t before = child->n_heard;
    ol_child_serve(child, wait);
    return child->n_heard != before;
}

/* The seat */

static void on_event(void *self, const ol_event *event)
{
    ol_child *child = self;
    if (!ol_conduct_note_event(&child->conduct, event) && !child->config.real_clock)
        return;
    if (event->type == OL_EVENT(SUBSCRIBED) || event->type == OL_EVENT(HEARTBEAT))
        put_off_keep_alive(child);
    if (event->type == OL_EVENT(SUBSCRIBED))
        g_clear_pointer(&child->last_error, g_free);
    if (event->type == OL_EVENT(ERROR) && event->error) {
        g_free(child->last_error);
        child->last_error = g_strdup(event->error->message);
    }
    ol_roster_deliver(child->api.roster, child->driver, event);
}

static void on_disconnected(void *self)
{
    ol_child *child = self;
    ol_roster_end_stream(child->api.roster, child->driver);
    ol_child_stir(child);
}

static void read_record(void *context, const ol_record *record)
{
    ol_child *child = context;
    if (record->driver != child->driver)
        return;
    if (record->kind == OL_RECORD_CALL)
        ol_conduct_note_call(&child->conduct, record->call);
    else if (record->kind == OL_RECORD_CLOSED)
        ol_debts_cancel(&child->conduct.debts);
    else
        return;
    child->n_heard++;
}

static const ol_scheduler child_scheduler = {
    .terms = {.name = "command"},
    .hears_heartbeats = true,
    .start = start,
    .stop = stop,
    .event = on_event,
    .disconnected = on_disconnected,
    .settle = ol_child_settle,
};

ol_driver *ol_child_seat(ol_child *child, ol_world *world, const ol_child_config *config)
{
    child->config = *config;
    child->world = world;
    child->driver = ol_world_seat(world, config->name, &child_scheduler, NULL, child);
    child->api =
        (ol_http_api){.roster = ol_roster_new(world, child->driver), .port = ol_child_port(child)};
    ol_world_add_reader(world, (ol_trace_reader){read_record, child});
    return child->driver;
}

/* For a failure's report */

bool ol_child_write_debts(const ol_child *child, GString *out)
{
    size_t offers = ol_debts_count(&child->conduct.debts, OL_DEBT_OFFER);
    size_t updates = ol_debts_count(&child->conduct.debts, OL_DEBT_UPDATE);
    if (offers > 0)
        g_string_append_printf(out, "%zu offer%s%s", offers, ol_plural(offers),
                               updates > 0 ? " and " : "");
    if (updates > 0)
        g_string_append_printf(out, "%zu update%s", updates, ol_plural(updates));
    return offers + updates > 0;
}

static void describe_state(const ol_child *child, GString *out)
{
    const char *name = child->config.name;
    g_autoptr(GString) debts = g_string_new(NULL);
    if (child->last_error) {
        g_string_append_printf(out, "%s was last sent the error: ", name);
        ol_text_append_visible(out, child->last_error);
        g_string_append_c(out, '\n');
    }
    if (!child->conduct.has_subscribed || ol_world_halted(child->world, NULL))
        return; /* The failure itself says the rest. */
    if (child->ending)
        g_string_append_printf(out, "%s is no longer running: it %s\n", name, child->ending);
    else if (ol_roster_was_dismissed(child->api.roster))
        g_string_append_printf(out, "%s has been torn down\n", name);
    else if (!ol_driver_is_subscribed(child->driver))
        g_string_append_printf(out, "%s lost its stream and has not subscribed again\n", name);
    else if (ol_child_write_debts(child, debts))
        g_string_append_printf(out, "%s has left %s unanswered: it hangs, or ignores them\n", name,
                               debts->str);
}

void ol_child_describe(const ol_child *child, GString *out)
{
    describe_state(child, out);
    if (child->process)
        ol_process_poll(child->process);
    if (child->tail->len == 0) {
        g_string_append_printf(out, "%s printed nothing\n", child->config.name);
        return;
    }
    g_string_append_printf(out, "the last output of %s:\n", child->config.name);
    ol_tail_write(out, child->tail);
}
