/* Reads what Myriad's own reader reads and refuses what it refuses. Like it, this first cuts the
 * file into its lists, so every length has been checked before anything is built. */
#include "formats/myriad.h"

#include "support/text.h"

#include <string.h>

const char *const ol_myriad_keys[] = {"pending",  "staging",      "active", "lost",
                                      "killable", "framework_id", "tasks",  NULL};

const char ol_myriad_no_framework_id[] = "the state has no framework id, so Myriad cannot load it";

typedef struct {
    const uint8_t *at, *end;
    const char *name; /* "file", "record" */
} span;

typedef struct {
    span items;
    int32_t count;
} list;

typedef struct {
    list ids, records, sets[OL_MYRIAD_N_SETS];
} outline;

typedef struct {
    ol_codec *codec;
    const ol_myriad_layout *layout;
    const uint8_t *origin;
    ol_arena *scratch; /* Reset after each item. */
    const char *part;  /* What is being read. */
} reader;

static bool locate(const reader *r, const uint8_t *place)
{
    return ol_fail_within(&r->codec->error, "byte %td: %s", place - r->origin, r->part);
}

#define fail_at(r, place, ...) (ol_error_set(&(r)->codec->error, __VA_ARGS__), locate(r, place))

/* Ends the error with what encloses the part. */
#define fail_in(r, format, ...)                                                                    \
    ol_fail(&(r)->codec->error, "%s (in " format ")", (r)->codec->error.message, __VA_ARGS__)

static size_t left(span s)
{
    return (size_t)(s.end - s.at);
}

static bool read_int(const reader *r, span *s, int32_t *integer)
{
    *integer = 0;
    if (left(*s) < sizeof *integer)
        return fail_at(r, s->at, "needs 4 bytes, but the %s has %zu left", s->name, left(*s));
    memcpy(integer, s->at, sizeof *integer);
    *integer = GINT32_FROM_LE(*integer);
    s->at += sizeof *integer;
    return true;
}

static bool take_blob(const reader *r, span *s, int32_t length, span *blob)
{
    const uint8_t *place = s->at - sizeof length;
    if (length < 0)
        return fail_at(r, place, "the length %d is negative", length);
    if ((size_t)length > left(*s))
        return fail_at(r, place, "needs %d byte%s, but the %s has %zu left", length,
                       ol_plural((size_t)length), s->name, left(*s));
    *blob = (span){s->at, s->at + length, "item"};
    s->at += length;
    return true;
}

static bool read_blob(const reader *r, span *s, span *blob)
{
    int32_t length;
    return read_int(r, s, &length) && take_blob(r, s, length, blob);
}

static void warn_of_spare_bytes(const reader *r, span s)
{
    if (left(s))
        ol_codec_warn(r->codec,
                      "byte %td: ignoring %zu spare byte%s at the end of the %s, as Myriad does",
                      s.at - r->origin, left(s), ol_plural(left(s)), s.name);
}

static bool cut_list(reader *r, span *file, const char *name, list *cut)
{
    r->part = name;
    if (!read_int(r, file, &cut->count))
        return false;
    if (cut->count < 0)
        return fail_at(r, file->at - sizeof cut->count, "the count %d is negative", cut->count);
    cut->items = *file;
    for (int32_t i = 0; i < cut->count; i++) {
        span item;
        if (!read_blob(r, file, &item))
            return fail_in(r, "item %d of %d", i + 1, cut->count);
    }
    return true;
}

static bool cut_lists(reader *r, span *file, outline *cut)
{
    if (!cut_list(r, file, "task ids", &cut->ids) ||
        !cut_list(r, file, "task records", &cut->records))
        return false;
    for (size_t i = 0; i < OL_MYRIAD_N_SETS; i++) {
        if (!cut_list(r, file, ol_myriad_keys[i], &cut->sets[i]))
            return false;
    }
    return true;
}

static void *unpack(const reader *r, const ProtobufCMessageDescriptor *type, span blob)
{
    return ol_message_unpack_within(r->scratch, type, (ol_bytes){blob.at, left(blob)}, r->origin,
                                    r->part, &r->codec->error);
}

static cJSON *text_to_json(const reader *r, const char *text, size_t length)
{
    if (g_utf8_validate_len(text, length, NULL))
        return cJSON_CreateString(ol_arena_strndup(r->scratch, text, length));
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    ol_codec_warn(r->codec, "%s: '%s' is not UTF-8 text, so U+FFFD stands for some of its bytes",
                  r->part, valid);
    return cJSON_CreateString(valid);
}

/* All id messages have the same one field. */
static cJSON *id_to_json(const reader *r, span blob)
{
    const Mesos__V1__TaskID *id = unpack(r, &mesos__v1__task_id__descriptor, blob);
    return id ? text_to_json(r, id->value, strlen(id->value)) : NULL;
}

static cJSON *read_id(const reader *r, span *items)
{
    span item, blob;
    if (!read_blob(r, items, &item) || !read_blob(r, &item, &blob))
        return NULL;
    warn_of_spare_bytes(r, item);
    return id_to_json(r, blob);
}

/* An empty blob is null. The tree belongs to the scratch arena. */
static cJSON *read_json(const reader *r, span *record, const ol_gson_field *fields)
{
    span blob;
    if (!read_blob(r, record, &blob))
        return NULL;
    const char *text = ol_arena_strndup(r->scratch, (const char *)blob.at, left(blob));
    if (strlen(text) < left(blob)) {
        fail_at(r, blob.at + strlen(text), "the JSON holds a NUL");
        return NULL;
    }
    cJSON *json = ol_json_parse_with_nul(r->scratch, *text ? text : "null", NULL, &r->codec->error);
    if (json && (cJSON_IsNull(json) || ol_gson_check(r->codec, json, fields)))
        return json;
    r->codec->culprit = NULL;
    locate(r, blob.at);
    return NULL;
}

static cJSON *read_profile(const reader *r, span *record)
{
    const uint8_t *start = record->at;
    cJSON *parsed = read_json(r, record, r->layout->profile);
    if (!parsed || cJSON_IsNull(parsed))
        return parsed ? cJSON_CreateNull() : NULL;
    bool names_class = ol_codec_member(parsed, "className") != NULL;
    if (names_class != r->layout->profile_names_class) {
        fail_at(r, start,
                names_class ? "'className' does not belong here" : "'className' is missing");
        return NULL;
    }
    cJSON *profile = cJSON_CreateObject();
    profile->child = g_steal_pointer(&parsed->child);
    return profile;
}

static cJSON *read_constraint(const reader *r, span *record)
{
    static const ol_gson_field pattern_class[] = {
        {"pattern", OL_GSON_STRING, NULL}, {"flags", OL_GSON_LONG, NULL}, {0}};
    static const ol_gson_field like_class[] = {
        {"lhs", OL_GSON_STRING, NULL}, {"pattern", OL_GSON_OBJECT, pattern_class}, {0}};
    int32_t kind;
    span ignored;
    if (!read_int(r, record, &kind))
        return NULL;
    if (kind == 0)
        return read_blob(r, record, &ignored) ? cJSON_CreateNull() : NULL;
    if (kind != 1) {
        fail_at(r, record->at - sizeof kind, "the kind is %d, not 0 (none) or 1 (LIKE)", kind);
        return NULL;
    }
    const cJSON *like = read_json(r, record, like_class);
    if (!like || cJSON_IsNull(like))
        return like ? cJSON_CreateNull() : NULL;
    const cJSON *pattern = ol_codec_member(like, "pattern"),
                *flags = ol_codec_member(pattern, "flags");
    cJSON *constraint = cJSON_CreateObject();
    /* cJSON passes over a member that is absent. */
    cJSON_AddItemToObjectCS(constraint, "attribute",
                            cJSON_Duplicate(ol_codec_member(like, "lhs"), false));
    cJSON_AddItemToObjectCS(constraint, "regex",
                            cJSON_Duplicate(ol_codec_member(pattern, "pattern"), false));
    if (flags && flags->valuedouble != 0)
        cJSON_AddItemToObjectCS(constraint, "flags", cJSON_Duplicate(flags, false));
    return constraint;
}

static cJSON *read_message(const reader *r, span *record, const ol_myriad_part *part)
{
    int32_t length;
    span blob;
    if (!read_int(r, record, &length))
        return NULL;
    if (length <= 0)
        return cJSON_CreateNull();
    if (!take_blob(r, record, length, &blob))
        return NULL;
    if (part->kind == OL_MYRIAD_AGENT_ID)
        return id_to_json(r, blob);
    const void *message = unpack(r, part->type, blob);
    return message ? ol_codec_message_to_json(r->codec, message) : NULL;
}

static cJSON *read_part(reader *r, span *record, const ol_myriad_part *part)
{
    span blob;
    r->part = part->key;
    switch (part->kind) {
    case OL_MYRIAD_PROFILE:
        return read_profile(r, record);
    case OL_MYRIAD_CONSTRAINT:
        return read_constraint(r, record);
    case OL_MYRIAD_AGENT_ID:
    case OL_MYRIAD_MESSAGE:
        return read_message(r, record, part);
    default:
        return read_blob(r, record, &blob) ? text_to_json(r, (const char *)blob.at, left(blob))
                                           : NULL;
    }
}

static bool read_record(reader *r, span *records, cJSON *task)
{
    span record;
    if (!read_blob(r, records, &record))
        return false;
    record.name = "record";
    bool is_empty = r->layout->record_may_be_empty && left(record) == 0;
    for (const ol_myriad_part *part = r->layout->record; part->key; part++) {
        if (!cJSON_AddItemToObjectCS(task, part->key,
                                     is_empty ? cJSON_CreateNull() : read_part(r, &record, part)))
            return false;
    }
    warn_of_spare_bytes(r, record);
    return true;
}

static bool read_tasks(reader *r, list ids, list records, cJSON *tasks)
{
    r->part = "task records";
    if (records.count < ids.count)
        return fail_at(r, records.items.at - sizeof records.count, "only %d for %d task id%s",
                       records.count, ids.count, ol_plural((size_t)ids.count));
    for (int32_t i = 0; i < ids.count; i++) {
        r->part = "task ids";
        cJSON *id = read_id(r, &ids.items);
        if (!id)
            return fail_in(r, "item %d of %d", i + 1, ids.count);
        cJSON *task = cJSON_CreateObject();
        cJSON_AddItemToArray(tasks, task);
        cJSON_AddItemToObjectCS(task, "id", id);
        if (!read_record(r, &records.items, task))
            return fail_in(r, "the record of task '%s'", id->valuestring);
        ol_arena_reset(r->scratch);
    }
    if (records.count > ids.count)
        ol_codec_warn(r->codec,
                      "byte %td: ignoring the task records that have no id, as Myriad does",
                      records.items.at - r->origin);
    return true;
}

static bool read_set(reader *r, list ids, cJSON *set)
{
    r->part = set->string;
    for (int32_t i = 0; i < ids.count; i++) {
        if (!cJSON_AddItemToArray(set, read_id(r, &ids.items)))
            return fail_in(r, "item %d of %d", i + 1, ids.count);
        ol_arena_reset(r->scratch);
    }
    return true;
}

/* Takes the framework id, which is NULL if it could not be read. */
static cJSON *read_state(reader *r, cJSON *framework_id, const outline *cut)
{
    cJSON *state = cJSON_CreateObject();
    bool ok = cJSON_AddItemToObjectCS(state, "framework_id", framework_id) &&
              read_tasks(r, cut->ids, cut->records, cJSON_AddArrayToObject(state, "tasks"));
    for (size_t i = 0; ok && i < OL_MYRIAD_N_SETS; i++)
        ok = read_set(r, cut->sets[i], cJSON_AddArrayToObject(state, ol_myriad_keys[i]));
    if (ok)
        return ol_json_adopt(r->codec->arena, state);
    cJSON_Delete(state);
    return NULL;
}

static cJSON *read_whole_file(reader *r, span file)
{
    outline cut;
    span start = file, framework_id;
    r->part = "framework_id";
    if (!read_blob(r, &file, &framework_id) || !cut_lists(r, &file, &cut))
        return NULL;
    warn_of_spare_bytes(r, file);
    r->part = "framework_id";
    return read_state(r, read_id(r, &start), &cut);
}

static cJSON *decode_as(ol_codec *codec, const ol_myriad_layout *layout, ol_bytes bytes)
{
    g_autoptr(ol_arena) scratch = ol_arena_new();
    reader r = {.codec = codec, .layout = layout, .origin = bytes.data, .scratch = scratch};
    if (bytes.length == 0)
        return read_state(&r, cJSON_CreateNull(), &(outline){0});
    span file = {bytes.data, bytes.data + bytes.length, "file"};
    cJSON *state = read_whole_file(&r, file);
    if (state)
        return state;

    /* Before it has a framework id, Myriad writes the lists alone. */
    ol_error first = codec->error;
    outline cut;
    if (!cut_lists(&r, &file, &cut) || left(file)) {
        codec->error = first;
        return NULL;
    }
    codec->warning = ol_myriad_no_framework_id;
    return read_state(&r, cJSON_CreateNull(), &cut);
}

cJSON *ol_myriad_decode(ol_codec *codec, const ol_myriad_layout *layout, ol_bytes bytes)
{
    cJSON *state = decode_as(codec, layout, bytes);
    if (state)
        return state;
    codec->warning = NULL;
    g_autoptr(ol_arena) trial = ol_arena_new();
    if (decode_as(&(ol_codec){.arena = trial}, layout->other, bytes))
        ol_error_set(&codec->error, "%s; the file does read as %s", codec->error.message,
                     layout->other->name);
    else
        ol_codec_guess_mistake(codec, bytes);
    return NULL;
}
