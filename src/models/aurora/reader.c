#include "models/aurora/reader.h"

#include "support/units.h"

bool ol_aurora_blame(const ol_aurora_reader *reader, const cJSON *json)
{
    return ol_fail_located(reader->err, ol_json_position(reader->file, reader->text, json));
}

static bool mistyped(const ol_aurora_reader *reader, const cJSON *json, const char *what,
                     const char *expected)
{
    ol_error_set(reader->err, "%s must be %s", what, expected);
    return ol_aurora_blame(reader, json);
}

static const cJSON *member(const cJSON *object, const char *key)
{
    const cJSON *json = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(json) ? NULL : json;
}

/* A string, or a number as it was spelt; NULL for anything else. */
static const char *spelling(const cJSON *json)
{
    return cJSON_IsString(json) || cJSON_IsNumber(json) ? json->valuestring : NULL;
}

bool ol_aurora_read_object(const ol_aurora_reader *reader, const cJSON *json, const char *what,
                           const char *const *keys, size_t n_required)
{
    if (!cJSON_IsObject(json))
        return mistyped(reader, json, what, "an object");
    for (const cJSON *item = json->child; keys && item; item = item->next) {
        if (!g_strv_contains(keys, item->string)) {
            ol_error_unknown(reader->err, "key", item->string, keys);
            return ol_aurora_blame(reader, item);
        }
    }
    for (size_t i = 0; keys && i < n_required; i++) {
        if (!member(json, keys[i])) {
            ol_error_set(reader->err, "%s needs '%s'", what, keys[i]);
            return ol_aurora_blame(reader, json);
        }
    }
    return true;
}

bool ol_aurora_read_list(const ol_aurora_reader *reader, const cJSON *object, const char *key,
                         const cJSON **first)
{
    const cJSON *json = member(object, key);
    if (json)
        *first = json->child;
    return !json || cJSON_IsArray(json) || mistyped(reader, json, key, "a list");
}

bool ol_aurora_read_text(const ol_aurora_reader *reader, const cJSON *object, const char *key,
                         const char **text)
{
    const cJSON *json = member(object, key);
    if (json)
        *text = ol_arena_strdup(reader->arena, spelling(json));
    return !json || *text || mistyped(reader, json, key, "text");
}

bool ol_aurora_read_integer(const ol_aurora_reader *reader, const cJSON *object, const char *key,
                            int64_t least, int64_t most, int64_t *integer)
{
    const cJSON *json = member(object, key);
    if (!json)
        return true;
    if (!spelling(json))
        return mistyped(reader, json, key, "a whole number");
    if (ol_parse_integer(spelling(json), least, most, integer, reader->err))
        return true;
    ol_error_wrap(reader->err, "%s", key);
    return ol_aurora_blame(reader, json);
}

static bool read_amount(const ol_aurora_reader *reader, const cJSON *object,
                        ol_aurora_resource kind, double *amount)
{
    const char *key = ol_aurora_resource_names[kind];
    const cJSON *json = member(object, key);
    if (!json)
        return true;
    if (!spelling(json))
        return mistyped(reader, json, key, "a number");

    bool is_size = (kind == OL_AURORA_MEM || kind == OL_AURORA_DISK) && cJSON_IsString(json);
    if (!(is_size ? ol_parse_megabytes : ol_parse_number)(spelling(json), amount, reader->err)) {
        ol_error_wrap(reader->err, "%s", key);
        return ol_aurora_blame(reader, json);
    }
    return ol_aurora_amount_check(kind, *amount, reader->err) || ol_aurora_blame(reader, json);
}

static bool read_constraints(const ol_aurora_reader *reader, const cJSON *json,
                             ol_aurora_config *config)
{
    if (!ol_aurora_read_object(reader, json, "constraints", NULL, 0))
        return false;
    ol_aurora_constraint *constraints =
        OL_NEW_ARRAY(reader->arena, ol_aurora_constraint, (size_t)cJSON_GetArraySize(json));
    config->constraints = constraints;
    for (const cJSON *item = json->child; item; item = item->next) {
        if (!spelling(item))
            return mistyped(reader, item, "a constraint", "text: \"a,b\", \"!a\" or \"limit:1\"");
        if (!ol_aurora_constraint_parse(reader->arena, config->role, item->string, spelling(item),
                                        &constraints[config->n_constraints++], reader->err))
            return ol_aurora_blame(reader, item);
    }
    return true;
}

bool ol_aurora_read_config(const ol_aurora_reader *reader, const cJSON *json,
                           ol_aurora_config *config)
{
    static const char *const keys[] = {"cpus",  "mem",         "disk", "role",    "gpus",
                                       "ports", "constraints", "name", "service", NULL};
    *config = (ol_aurora_config){.name = "job", .role = OL_AURORA_DEFAULT_ROLE};
    int64_t ports;
    if (!ol_aurora_read_object(reader, json, "a job", keys, 3) ||
        !ol_aurora_read_text(reader, json, "name", &config->name) ||
        !ol_aurora_read_text(reader, json, "role", &config->role) ||
        !ol_aurora_read_integer(reader, json, "ports", 0, UINT32_MAX, &ports))
        return false;
    for (ol_aurora_resource kind = 0; kind < OL_AURORA_N_RESOURCES; kind++)
        if (!read_amount(reader, json, kind, &config->amounts.of[kind]))
            return false;

    const cJSON *service = member(json, "service"), *constraints = member(json, "constraints");
    if (service && !cJSON_IsBool(service))
        return mistyped(reader, service, "service", "true or false");
    config->service = cJSON_IsTrue(service);
    return !constraints || read_constraints(reader, constraints, config);
}

bool ol_aurora_read_labels(const ol_aurora_reader *reader, const cJSON *json, ol_aurora_host *host)
{
    if (!ol_aurora_read_object(reader, json, "a host's attributes", NULL, 0))
        return false;
    size_t n = 0;
    for (const cJSON *item = json->child; item; item = item->next)
        n += 1 + (size_t)cJSON_GetArraySize(item);
    ol_aurora_label *labels = OL_NEW_ARRAY(reader->arena, ol_aurora_label, n);

    n = 0;
    for (const cJSON *item = json->child; item; item = item->next) {
        const char *name = ol_arena_strdup(reader->arena, item->string);
        if (!cJSON_IsArray(item))
            return mistyped(reader, item, "an attribute", "a list of texts, such as [\"a\"]");
        labels[n++] = (ol_aurora_label){name, NULL};
        for (const cJSON *value = item->child; value; value = value->next) {
            if (!cJSON_IsString(value))
                return mistyped(reader, value, "an attribute's value",
                                "text; the scalar 2 is \"2.0\"");
            labels[n++] =
                (ol_aurora_label){name, ol_arena_strdup(reader->arena, value->valuestring)};
        }
    }
    ol_aurora_host_set_labels(host, labels, n);
    return true;
}
