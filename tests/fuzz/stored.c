/* Stored bytes: through their codecs, and into a model that restarts from them. */
#include "driver/world.h"
#include "formats/diff.h"
#include "formats/format.h"
#include "fuzz/fuzz.h"
#include "models/models.h"

#include <string.h>

/* As `offerlab decode | offerlab encode` does, by way of text. An object with a stray or missing
 * member is shown by the one and refused by the other, which gives no bytes. */
static ol_bytes encode_again(ol_arena *arena, const ol_format *format, const cJSON *json)
{
    ol_codec codec = {.arena = arena};
    const char *text = ol_fuzz_json_text(arena, json);
    const cJSON *parsed = ol_json_parse_with_nul(arena, text, "decoded", &codec.error);
    ol_bytes bytes;
    require(parsed, "%s does not parse: %s", text, codec.error.message);
    if (format->encode(&codec, parsed, &bytes))
        return bytes;
    require(strstr(codec.error.message, "unknown") || strstr(codec.error.message, "is missing"),
            "%s does not encode: %s", text, codec.error.message);
    return (ol_bytes){0};
}

void ol_fuzz_format(ol_arena *arena, const char *name, ol_bytes input)
{
    const ol_format *format = ol_format_find(name);
    ol_codec codec = {.arena = arena};
    const cJSON *first = format->decode(&codec, input);
    if (!first) {
        require(strstr(codec.error.message, "byte "), "no offset in: %s", codec.error.message);
        return;
    }
    GString *differences = ol_fuzz_string(arena);
    require(ol_json_diff(differences, first, first, 5) == 0, "unlike itself: %s", differences->str);

    ol_bytes bytes = encode_again(arena, format, first);
    if (!bytes.data)
        return;
    const cJSON *second = format->decode(&codec, bytes);
    require(second, "what was encoded does not decode: %s", codec.error.message);
    ol_json_diff(differences, first, second, 5);
    require(ol_bytes_equal(bytes, encode_again(arena, format, second)), "the bytes keep changing");
}

static const char *describe(ol_arena *arena, ol_driver *driver)
{
    cJSON *json = ol_driver_scheduler(driver)->describe(ol_driver_self(driver));
    return ol_fuzz_json_text(arena, ol_json_adopt(arena, json));
}

/* A model that starts from the bytes can run, and survives its next restart unchanged. */
static void check_restart(ol_arena *arena, const ol_scheduler *model, const char *format,
                          ol_bytes stored)
{
    ol_error err;
    ol_agent_spec agent = {.id = "a1", .hostname = "h1"};
    ol_resources_parse(arena, "cpus:8;mem:16384;disk:4096;ports:[31000-31009]", &agent.resources,
                       &err);
    ol_world *world = ol_world_new(&(ol_master_config){.flags = OL_MASTER_FLAGS_DEFAULT});
    ol_master_add_agent(ol_world_master(world), &agent, &err);
    ol_driver *driver = ol_world_seat(world, "f1", model, NULL, NULL);
    if (ol_driver_start(driver, &stored, format, &err)) {
        ol_world_advance_to(world, 2 * OL_SECOND);
        const char *before = describe(arena, driver);
        require(model->store(ol_driver_self(driver), arena, NULL, &stored, &err), "%s",
                err.message);
        ol_driver_stop(driver);
        require(ol_driver_start(driver, &stored, NULL, &err), "%s", err.message);
        require_same(before, describe(arena, driver), "a restart changes the state");
    }
    ol_world_free(world);
}

void ol_fuzz_spark_launch(ol_arena *arena, ol_bytes input)
{
    const ol_format *format = ol_format_find("spark-launch");
    const cJSON *json = format->decode(&(ol_codec){.arena = arena}, input);
    require(!json == (input.length < sizeof(int32_t)), "only bytes without an attempt are bad");
    require(!json || ol_bytes_equal(input, encode_again(arena, format, json)), "the bytes change");
}

void ol_fuzz_myriad_2015(ol_arena *arena, ol_bytes input)
{
    ol_fuzz_format(arena, "myriad-2015", input);
    check_restart(arena, &ol_model_myriad, "myriad-2015", input);
}

void ol_fuzz_myriad_0_4(ol_arena *arena, ol_bytes input)
{
    ol_fuzz_format(arena, "myriad-0.4", input);
    check_restart(arena, &ol_model_myriad, "myriad-0.4", input);
}

/* Its jobs and hosts go through the reader that job files do. */
void ol_fuzz_aurora_state(ol_arena *arena, ol_bytes input)
{
    check_restart(arena, &ol_model_aurora, NULL, input);
}
