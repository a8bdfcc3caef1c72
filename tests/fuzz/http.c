/* A conversation with a live master through its HTTP handler, without sockets.
 *
 * Requests are separated by the byte 0xfe, and the first byte of each says what it is:
 *     j  a call in JSON      s  a step           h  hang up
 *     p  a call in protobuf  t  POST /teardown   anything else: GET of the path that follows */
#include "engine/run.h"
#include "fuzz/fuzz.h"
#include "http/api.h"
#include "master/inspect.h"
#include "mesos/message_json.h"
#include "mesos/recordio.h"

#include <string.h>

static const char cluster[] =
    "scheduler: {model: script}\n"
    "agents:\n"
    "  - {id: a1, cpus: 8, mem: 16GB, disk: 8GB, ports: 31000-32000, attributes: {zone: a}}\n"
    "  - {id: a2, resources: 'cpus:4;cpus(web):2;mem:8192;disk(web):1024;gpus:1'}\n"
    "steps: [advance: 1s]\n";

typedef struct {
    ol_arena *arena;
    ol_scenario scenario;
    ol_run *run;
    ol_http_api api;
    struct listener *latest;
} conversation;

typedef struct listener {
    ol_arena *arena;
    ol_subscription *subscription; /* NULL once it has ended. */
    bool as_json;
} listener;

/* Each piece of a stream is one record, which holds an event. */
static bool hear(void *context, ol_bytes piece)
{
    const listener *self = context;
    const ProtobufCMessageDescriptor *type = &mesos__v1__scheduler__event__descriptor;
    g_autoptr(ol_recordio_reader) reader = ol_recordio_reader_new(SIZE_MAX / 2);
    ol_recordio_feed(reader, piece);
    ol_bytes record;
    ol_error err;
    require(ol_recordio_next(reader, &record, &err) == OL_RECORDIO_RECORD, "not a whole record");
    if (!self->as_json) {
        require(ol_message_unpack(self->arena, type, record, &err), "%s", err.message);
        return true;
    }
    const char *text = ol_arena_strndup(self->arena, (const char *)record.data, record.length);
    const cJSON *json = ol_json_parse(self->arena, text, "event", &err);
    require(json && ol_message_from_json(self->arena, type, json, OL_DIALECT_FILE, NULL, &err),
            "%s: %s", text, err.message);
    return true;
}

static void hear_end(void *context, G_GNUC_UNUSED bool broken)
{
    ((listener *)context)->subscription = NULL;
}

static void note_problem(void *why, G_GNUC_UNUSED bool is_error, const char *message)
{
    g_string_append(why, message);
}

static bool perform(void *context, const char *text, GString *why)
{
    conversation *c = context;
    ol_reading reading = {c->arena, &ol_engine_vocabulary, {note_problem, why}};
    if (!ol_fuzz_text_is_tame(c->arena, text))
        return false;
    const ol_step *step = ol_step_read_text(&reading, &c->scenario, "step", text);
    ol_finding finding;
    return step && ol_fuzz_step_is_tame(step) && ol_run_step(c->run, step, &finding);
}

static void ask(conversation *c, ol_bytes input)
{
    ol_subscription *open = c->latest ? c->latest->subscription : NULL;
    uint8_t kind = ol_fuzz_take_byte(&input);
    if (kind == 'h' && open) {
        ol_subscription_hang_up(g_steal_pointer(&c->latest->subscription));
        return;
    }
    const char *media = kind == 'p' ? "application/x-protobuf" : "application/json";
    ol_http_request request = {
        .is_post = kind && strchr("jpst", kind),
        .path = kind == 'j' || kind == 'p' ? "/api/v1/scheduler"
                : kind == 's'              ? "/offerlab/step"
                : kind == 't'              ? "/teardown"
                                           : (const char *)input.data,
        .content_type = media,
        .accept = media,
        .body = input,
    };

    /* A SUBSCRIBE is refused with a stream id, and any other call without one. */
    ol_http_response response = ol_http_answer(&c->api, c->arena, &request);
    if (response.status == 400 && open && (kind == 'j' || kind == 'p')) {
        request.stream_id = ol_subscription_id(open);
        response = ol_http_answer(&c->api, c->arena, &request);
    }
    require(response.status >= 200 && response.status != 500, "status %d", response.status);
    require(response.status < 400 || response.body.length > 0, "a refusal gives no cause");
    if (response.subscription) {
        c->latest = OL_NEW(c->arena, listener);
        *c->latest = (listener){c->arena, response.subscription, kind == 'j'};
        ol_subscription_attach(response.subscription, (ol_stream_sink){hear, hear_end, c->latest});
    }
}

static double amount(const cJSON *agent, const char *part, const char *name)
{
    const cJSON *json = cJSON_GetObjectItem(cJSON_GetObjectItem(agent, part), name);
    return cJSON_IsNumber(json) ? json->valuedouble : 0;
}

static void check_books(conversation *c)
{
    static const char *const names[] = {"cpus", "mem", "disk", "gpus"};
    const cJSON *agent;
    const cJSON *state =
        ol_json_adopt(c->arena, ol_master_state(ol_world_master(ol_run_world(c->run))));
    cJSON_ArrayForEach(agent, cJSON_GetObjectItem(state, "slaves"))
    {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            double used = amount(agent, "used_resources", names[i]);
            double offered = amount(agent, "offered_resources", names[i]);
            require(used >= 0 && offered >= 0 &&
                        used + offered <= amount(agent, "resources", names[i]) * (1 + 1e-9),
                    "%s are overbooked: %s", names[i], ol_fuzz_json_text(c->arena, agent));
        }
    }
}

void ol_fuzz_http(ol_arena *arena, ol_bytes input)
{
    GString *why = ol_fuzz_string(arena);
    ol_reading reading = {arena, &ol_engine_vocabulary, {note_problem, why}};
    ol_scenarios read;
    require(ol_scenarios_read_text(&reading, "cluster", cluster, &read), "%s", why->str);

    conversation c = {.arena = arena, .scenario = read.items[0]};
    ol_run_options options = {.budget = 300};
    c.scenario.n_schedulers = c.scenario.steps.n = 0;
    c.run = ol_run_begin(arena, &c.scenario, &options);
    ol_world *world = ol_run_world(c.run);
    c.api = (ol_http_api){.roster = ol_roster_new(world, NULL), .step = perform, .context = &c};

    const char *cause;
    uint8_t *next = ol_arena_copy(arena, input.data, input.length + 1, 1),
            *end = next + input.length;
    while (next < end && ol_world_halted(world, &cause) == OL_HALT_NONE) {
        uint8_t *stop = memchr(next, 0xfe, (size_t)(end - next));
        stop = stop ? stop : end;
        *stop = '\0';
        ask(&c, (ol_bytes){next, (size_t)(stop - next)});
        ol_world_settle(world);
        next = stop + 1;
    }
    check_books(&c);
    ol_world_halt(world, OL_HALT_LIMIT, "running on would take most of the time");
    ol_run_end(c.run);
    ol_roster_free(c.api.roster);
}
