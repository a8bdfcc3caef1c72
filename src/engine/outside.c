#include "engine/outside.h"

#include "engine/jni_library.h"
#include "http/child.h"
#include "http/clock.h"
#include "http/janitor.h"
#include "http/session.h"
#include "http/sockets.h"

#include <string.h>
#include <unistd.h>

/* How long `exec` may take in a scenario without a command, which has no `timeout` to set. */
#define EXEC_TIMEOUT OL_MINUTE

struct ol_outside {
    ol_arena *arena;
    const ol_scenario *scenario;
    ol_child **children; /* By the index of the scheduler; NULL for a model. */
    ol_child **seated;
    size_t n_seated;
    const char *tmp;
    ol_janitor tmp_janitor;
    uint16_t first_port, free_port;
    ol_time timeout; /* The longest of any command. */
    bool real_clock;
};

static bool make_tmp(ol_outside *outside, ol_error *err)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("offerlab-XXXXXX", &error);
    if (!made)
        return ol_fail(err, "cannot make a folder for {tmp}: %s", error->message);
    outside->tmp = ol_arena_adopt(outside->arena, g_canonicalize_filename(made, NULL), g_free);
    /* If we are killed, a dying framework may still be writing there at the first try. */
    return ol_janitor_hire(&outside->tmp_janitor,
                           "rm -rf -- \"$1\" || { sleep 1; rm -rf -- \"$1\"; }", outside->tmp, err);
}

static bool listen_for_commands(ol_outside *outside, ol_error *err)
{
    for (size_t i = 0; i < outside->scenario->n_schedulers; i++) {
        const ol_scheduler_spec *spec = &outside->scenario->schedulers[i];
        if (!spec->command)
            continue;
        outside->children[i] = ol_child_new(err);
        if (!outside->children[i])
            return false;
        if (outside->first_port == 0)
            outside->first_port = ol_child_port(outside->children[i]);
    }
    return true;
}

static bool find_free_port(ol_outside *outside, ol_error *err)
{
    int fd = ol_socket_listen(&outside->free_port, err);
    return fd >= 0 && close(fd) == 0;
}

ol_outside *ol_outside_new(const ol_scenario *scenario, ol_error *err)
{
    ol_arena *arena = ol_arena_new();
    ol_outside *outside = OL_NEW(arena, ol_outside);
    *outside = (ol_outside){.arena = arena,
                            .scenario = scenario,
                            .children = OL_NEW_ARRAY(arena, ol_child *, scenario->n_schedulers),
                            .seated = OL_NEW_ARRAY(arena, ol_child *, scenario->n_schedulers)};
    if (make_tmp(outside, err) && listen_for_commands(outside, err) && find_free_port(outside, err))
        return outside;
    ol_outside_free(outside);
    return NULL;
}

void ol_outside_free(ol_outside *outside)
{
    for (size_t i = 0; i < outside->scenario->n_schedulers; i++) {
        if (outside->children[i])
            ol_child_free(outside->children[i]);
    }
    ol_janitor_finish(&outside->tmp_janitor);
    ol_arena_free(outside->arena);
}

uint16_t ol_outside_port(const ol_outside *outside)
{
    return outside->first_port;
}

/* Programs */

static const char *expand(const ol_outside *outside, ol_arena *arena, uint16_t master_port,
                          const char *text)
{
    GString *expanded = g_string_new(text);
    if (master_port != 0)
        g_string_replace(expanded, "{master}", ol_arena_printf(arena, "127.0.0.1:%u", master_port),
                         0);
    g_string_replace(expanded, "{port}", ol_arena_printf(arena, "%u", outside->free_port), 0);
    g_string_replace(expanded, "{tmp}", outside->tmp, 0); /* Last: the path may hold anything. */
    return ol_arena_adopt(arena, g_string_free(expanded, FALSE), g_free);
}

const char *ol_outside_expand(ol_outside *outside, ol_arena *arena, const char *text)
{
    return expand(outside, arena, outside->first_port, text);
}

const char *const *ol_outside_placeholders(const ol_outside *outside, ol_arena *arena)
{
    const char **pairs = OL_NEW_ARRAY(arena, const char *, 2 * (outside->n_seated + 2) + 1);
    const char **next = pairs;
    *next++ = ol_arena_strdup(arena, outside->tmp);
    *next++ = "{tmp}";
    for (size_t i = 0; i < outside->n_seated; i++) {
        *next++ = expand(outside, arena, ol_child_port(outside->seated[i]), "{master}");
        *next++ = "{master}";
    }
    *next++ = expand(outside, arena, 0, "{port}");
    *next = "{port}";
    return pairs;
}

static ol_program prepare(const ol_outside *outside, ol_arena *arena, uint16_t master_port,
                          const ol_scheduler_spec *spec)
{
    const char **command =
        OL_NEW_ARRAY(arena, const char *, g_strv_length((char **)spec->command) + 1);
    for (size_t i = 0; spec->command[i]; i++)
        command[i] = expand(outside, arena, master_port, spec->command[i]);

    /* Python holds back what it prints to a pipe, and a hung framework's last words matter most. */
    char **environment = g_environ_setenv(g_get_environ(), "PYTHONUNBUFFERED", "1", FALSE);
    if (master_port != 0)
        environment = g_environ_setenv(environment, "MESOS_MASTER",
                                       expand(outside, arena, master_port, "{master}"), TRUE);
    g_autofree char *library = ol_jni_library_find();
    if (library)
        environment = g_environ_setenv(environment, "MESOS_NATIVE_JAVA_LIBRARY", library, TRUE);
    for (size_t i = 0; i < spec->n_env; i++)
        environment =
            g_environ_setenv(environment, spec->env[i].key,
                             expand(outside, arena, master_port, spec->env[i].value), TRUE);
    return (ol_program){command, ol_arena_adopt(arena, environment, (GDestroyNotify)g_strfreev),
                        outside->scenario->folder};
}

static void read_demand(void *context, const ol_record *record)
{
    const ol_outside *outside = context;
    if (record->kind != OL_RECORD_STEP || record->step_begun.step->kind != OL_STEP_DEMAND)
        return;
    const ol_work *demand = record->step_begun.step->work;
    for (size_t i = 0; i < outside->n_seated; i++) {
        if (!record->driver || record->driver == ol_child_driver(outside->seated[i]))
            ol_child_demand(outside->seated[i], demand->name, demand->instances > 0);
    }
}

ol_driver *ol_outside_seat(ol_outside *outside, ol_world *world, size_t index)
{
    const ol_scheduler_spec *spec = &outside->scenario->schedulers[index];
    if (outside->n_seated == 0)
        ol_world_add_reader(world, (ol_trace_reader){read_demand, outside});
    ol_child *child = outside->seated[outside->n_seated++] = outside->children[index];
    outside->timeout = MAX(outside->timeout, spec->timeout);
    outside->real_clock |= spec->real_clock;
    return ol_child_seat(
        child, world,
        &(ol_child_config){
            .name = spec->name,
            .program = prepare(outside, outside->arena, ol_child_port(child), spec),
            .settle = spec->settle,
            .timeout = spec->timeout,
            .always_settles = spec->has_settle,
            .real_clock = spec->real_clock,
            .heartbeat_interval = outside->scenario->master.heartbeat_interval,
        });
}

void ol_outside_write_output(const ol_outside *outside, GString *out)
{
    for (size_t i = 0; i < outside->n_seated; i++)
        ol_child_describe(outside->seated[i], out);
}

static void stir_all(const ol_outside *outside)
{
    for (size_t i = 0; i < outside->n_seated; i++)
        ol_child_stir(outside->seated[i]);
}

/* Letting real time pass */

static bool any_is_running(const ol_outside *outside)
{
    for (size_t i = 0; i < outside->n_seated; i++) {
        if (ol_child_is_running(outside->seated[i]))
            return true;
    }
    return false;
}

/* Gives each framework a short turn. Returns whether the world was told of anything. */
static bool serve_all(const ol_outside *outside)
{
    bool heard = false;
    for (size_t i = 0; i < outside->n_seated; i++)
        heard |= ol_child_turn(outside->seated[i], heard ? 0 : OL_MILLISECOND);
    if (outside->n_seated == 0)
        g_usleep(OL_MILLISECOND / OL_MICROSECOND);
    return heard;
}

/* A stretch in which the virtual clock keeps pace with the real one. */
typedef struct {
    ol_outside *outside;
    ol_world *world;
    ol_time lead; /* Of the real clock. */
    ol_time end;
} stretch;

static void set_free_running(const ol_outside *outside, bool free_running)
{
    for (size_t i = 0; i < outside->n_seated; i++)
        ol_child_set_free_running(outside->seated[i], free_running);
}

static stretch begin_stretch(ol_outside *outside, ol_world *world, ol_time end)
{
    set_free_running(outside, outside->real_clock);
    return (stretch){outside, world, ol_real_now() - ol_world_now(world), MIN(end, OL_NEVER - 1)};
}

static void end_stretch(const stretch *pace)
{
    set_free_running(pace->outside, false);
}

static bool goes_on(const stretch *pace)
{
    return ol_world_now(pace->world) < pace->end && !ol_world_halted(pace->world, NULL);
}

/* Moves on by one moment at most, and returns whether anything can have changed. A virtual clock
 * stops only where something is due, so that a call bears the same time in every run. */
static bool keep_pace(const stretch *pace)
{
    bool heard = serve_all(pace->outside);
    ol_time next = MIN(ol_world_next_due(pace->world), pace->end);
    ol_time now = ol_real_now() - pace->lead;
    if (pace->outside->real_clock)
        ol_world_advance_to(pace->world, MIN(next, now));
    else if (heard)
        ol_world_settle(pace->world);
    else if (next <= now)
        ol_world_advance_to(pace->world, next);
    return heard || next <= now;
}

void ol_outside_advance_to(ol_outside *outside, ol_world *world, ol_time until)
{
    if (outside->real_clock) {
        stretch pace = begin_stretch(outside, world, until);
        while (goes_on(&pace) && any_is_running(outside))
            keep_pace(&pace);
        end_stretch(&pace);
    }
    ol_world_advance_to(world, until);
}

bool ol_outside_await(ol_outside *outside, ol_world *world, bool (*holds)(void *context),
                      void *context)
{
    bool held = false;
    stretch pace =
        begin_stretch(outside, world, ol_time_after(ol_world_now(world), outside->timeout));
    while (!held && goes_on(&pace) && any_is_running(outside))
        held = keep_pace(&pace) && holds(context);
    end_stretch(&pace);
    if (held)
        return true;
    /* On a busy machine, what it set out to do in time may not be done yet. */
    stir_all(outside);
    ol_world_settle(world);
    return holds(context);
}

/* Returns false if it is still running when the time is up. */
static bool see_out(ol_outside *outside, ol_world *world, ol_process *process, ol_time timeout)
{
    ol_allowance allowance = {.since = ol_real_now(), .span = timeout};
    stretch pace = begin_stretch(outside, world, OL_NEVER);
    bool running;
    while ((running = ol_process_poll(process)) && goes_on(&pace) &&
           !ol_session_has_used(ol_process_session(process), allowance)) {
        if (outside->real_clock)
            keep_pace(&pace);
        else if (serve_all(outside))
            ol_world_settle(world);
    }
    end_stretch(&pace);
    return !running;
}

static bool fail_with_output(const char *program, const char *cause, const GString *tail,
                             ol_error *err)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    ol_tail_write(lines, tail);
    /* An error holds less than a tail, and the last lines are the ones to keep. */
    const char *kept = lines->str;
    while (strlen(kept) > sizeof err->message * 3 / 4)
        kept = strchr(kept, '\n') + 1;
    return ol_fail(err, "'%s' %s\n%s", program, cause, kept);
}

bool ol_outside_exec(ol_outside *outside, ol_world *world, const char *const *command,
                     ol_error *err)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    g_autoptr(GString) tail = g_string_new(NULL);
    ol_program program =
        prepare(outside, arena, outside->first_port, &(ol_scheduler_spec){.command = command});
    ol_process *process = ol_process_start(&program, tail, err);
    if (!process)
        return false;

    ol_time timeout = outside->n_seated > 0 ? outside->timeout : EXEC_TIMEOUT;
    const char *cause = NULL;
    if (!see_out(outside, world, process, timeout))
        cause = ol_arena_printf(arena, "did not end within the timeout of %s",
                                ol_duration_text(timeout).text);
    else if (!ol_process_succeeded(process))
        cause = ol_arena_strdup(arena, ol_process_ending(process));
    ol_process_free(process);
    stir_all(outside);
    return !cause || fail_with_output(command[0], cause, tail, err);
}
