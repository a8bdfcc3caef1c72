#include "engine/serve.h"

#include "http/clock.h"
#include "http/pacer.h"

struct ol_serve {
    ol_arena *arena;
    ol_scenario scenario;
    ol_run_options options;
    ol_run *run;
    ol_world *world;
    ol_http_server *server;
    ol_http_api api;
    ol_pacer *pacer;
    bool is_stepping; /* The clock then moves with the step alone. */
    double speed;
    /* One moment on both clocks, from which the virtual one is reckoned. */
    ol_time real_origin, virtual_origin;
};

static void align_clocks(ol_serve *serve)
{
    serve->real_origin = ol_real_now();
    serve->virtual_origin = ol_world_now(serve->world);
}

static ol_time virtual_now(const ol_serve *serve)
{
    double seconds = ol_time_seconds(ol_real_now() - serve->real_origin) * serve->speed;
    return MIN(ol_time_after(serve->virtual_origin, ol_time_from_seconds(seconds)), OL_NEVER - 1);
}

/* At a speed that the machine cannot keep up, the clock falls behind rather than the requests. */
static void catch_up(void *context)
{
    ol_serve *serve = context;
    if (serve->is_stepping)
        return;
    ol_time now = virtual_now(serve);
    ol_time give_up = ol_real_now() + 50 * OL_MILLISECOND;
    for (ol_time due; (due = ol_world_next_due(serve->world)) < now;) {
        ol_world_advance_to(serve->world, due);
        if (ol_real_now() > give_up) {
            align_clocks(serve);
            return;
        }
    }
    ol_world_advance_to(serve->world, now);
}

static ol_time real_time_to_next_due(const ol_serve *serve)
{
    ol_time due = ol_world_next_due(serve->world);
    return ol_time_from_seconds(ol_time_seconds(due - virtual_now(serve)) / serve->speed);
}

static void note_problem(void *why, bool is_error, const char *message)
{
    if (is_error)
        g_string_append_printf(why, "%s\n", message);
}

static bool perform(void *context, const char *text, GString *why)
{
    ol_serve *serve = context;
    ol_arena *arena = ol_arena_new();
    ol_reading reading = {arena, &ol_engine_vocabulary, {note_problem, why}};
    const ol_step *step = ol_step_read_text(&reading, &serve->scenario, "step", text);
    if (!step) {
        ol_arena_free(arena);
        return false;
    }
    /* The rules and the master may hold on to parts of a step. */
    ol_arena_adopt(serve->arena, arena, (GDestroyNotify)ol_arena_free);
    ol_finding finding;
    serve->is_stepping = true;
    if (step->kind == OL_STEP_ADVANCE || step->kind == OL_STEP_REPEAT)
        ol_pacer_begin(serve->pacer);
    bool performed = ol_run_step(serve->run, step, &finding);
    ol_pacer_end(serve->pacer);
    serve->is_stepping = false;
    align_clocks(serve);
    if (!performed)
        g_string_append_printf(why, "%s\n%s", finding.summary,
                               finding.detail ? finding.detail : "");
    return performed;
}

static ol_result finish(ol_serve *serve)
{
    ol_http_server_attach(serve->server, NULL);
    ol_http_server_free(serve->server);
    ol_result result = ol_run_end(serve->run);
    ol_roster_free(serve->api.roster);
    return result;
}

ol_serve *ol_serve_begin(ol_arena *arena, const ol_scenario *scenario,
                         const ol_serve_options *options, ol_error *err)
{
    ol_http_server *server = ol_http_server_new(options->port, err);
    if (!server)
        return NULL;
    ol_serve *serve = OL_NEW(arena, ol_serve);
    *serve = (ol_serve){
        .arena = arena,
        .scenario = *scenario,
        .options = {.serving = true,
                    .port = ol_http_server_port(server),
                    .readers = options->readers,
                    .n_readers = options->n_readers},
        .server = server,
        .speed = options->speed,
    };
    serve->scenario.simulated = true;
    serve->scenario.n_schedulers = 0;
    serve->scenario.steps.n = 0;
    serve->scenario.agents.n = 0; /* Added below, where a bad one can stop us from starting. */
    serve->run = ol_run_begin(arena, &serve->scenario, &serve->options);
    serve->world = ol_run_world(serve->run);
    serve->api = (ol_http_api){.roster = ol_roster_new(serve->world, NULL),
                               .port = serve->options.port,
                               .catch_up = catch_up,
                               .step = perform,
                               .context = serve};
    serve->pacer = ol_pacer_new(arena, serve->api.roster, server);
    ol_http_server_attach(server, &serve->api);
    for (size_t i = 0; i < scenario->agents.n; i++) {
        if (!ol_master_add_agent(ol_world_master(serve->world), &scenario->agents.items[i], err)) {
            finish(serve);
            return NULL;
        }
    }
    return serve;
}

uint16_t ol_serve_port(const ol_serve *serve)
{
    return serve->options.port;
}

ol_result ol_serve_until(ol_serve *serve, int stop_fd)
{
    bool stop = false;
    ol_http_server_watch(serve->server, stop_fd, &stop);
    align_clocks(serve);
    while (!stop && !ol_world_halted(serve->world, NULL)) {
        ol_http_server_turn(serve->server, real_time_to_next_due(serve));
        catch_up(serve);
    }
    return finish(serve);
}
