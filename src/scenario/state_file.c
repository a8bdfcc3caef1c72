/* Masters have described an agent's resources in three ways, and the fullest one present wins:
 *
 *   resources                                         a flat total: {"cpus": 4, "ports": "[80-80]"}
 *   unreserved_resources, reserved_resources          the same, the latter by role
 *   unreserved_resources_full, reserved_resources_full    lists of whole Resource messages */
#include "scenario/state_file.h"

#include "mesos/message_json.h"
#include "mesos/resources.h"
#include "mesos/value_text.h"
#include "support/limits.h"

#include <string.h>

typedef struct {
    ol_arena *arena;
    const char *file, *text;
    GPtrArray *resources; /* Of the agent being read. */
    ol_error *err;
} state_reader;

static const cJSON *member(const cJSON *object, const char *name)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNull(value) ? NULL : value;
}

static bool blame(const state_reader *s, const cJSON *json)
{
    return ol_fail_located(s->err, ol_json_position(s->file, s->text, json));
}

static bool mismatch(const state_reader *s, const cJSON *json, const char *what)
{
    ol_error_set(s->err, "%s: expected %s, found %s", json->string ? json->string : "an agent",
                 what, ol_json_kind(json));
    return blame(s, json);
}

static bool is_zero(const ol_resource *resource)
{
    return resource->scalar && resource->scalar->value == 0;
}

static bool add_flat(const state_reader *s, const cJSON *flat, const char *role)
{
    if (flat && !cJSON_IsObject(flat))
        return mismatch(s, flat, "an object");
    for (const cJSON *item = flat ? flat->child : NULL; item; item = item->next) {
        /* What an agent could spare at that moment is no part of what it has. */
        if (g_str_has_suffix(item->string, "_revocable"))
            continue;
        if (!cJSON_IsNumber(item) && !cJSON_IsString(item))
            return mismatch(s, item, "a number, ranges or a set");
        g_autofree char *text = g_strdup_printf("%s(%s):%s", item->string, role, item->valuestring);
        ol_resource_list parsed;
        if (!ol_resources_parse(s->arena, text, &parsed, s->err))
            return blame(s, item);
        for (size_t i = 0; i < parsed.n; i++)
            g_ptr_array_add(s->resources, parsed.items[i]);
    }
    return true;
}

static bool add_full(const state_reader *s, const cJSON *full, G_GNUC_UNUSED const char *role)
{
    if (full && !cJSON_IsArray(full))
        return mismatch(s, full, "an array");
    for (const cJSON *item = full ? full->child : NULL; item; item = item->next) {
        const cJSON *culprit = item;
        ol_resource *resource = ol_message_from_json(s->arena, &mesos__v1__resource__descriptor,
                                                     item, OL_DIALECT_HTTP, &culprit, s->err);
        if (!resource || !ol_resource_check(resource, s->err))
            return blame(s, culprit);
        resource->allocation_info = NULL;
        if (!resource->revocable && !is_zero(resource))
            g_ptr_array_add(s->resources, resource);
    }
    return true;
}

typedef bool resource_adder(const state_reader *s, const cJSON *json, const char *role);

static bool add_by_role(const state_reader *s, const cJSON *by_role, resource_adder *add)
{
    if (by_role && !cJSON_IsObject(by_role))
        return mismatch(s, by_role, "an object");
    for (const cJSON *item = by_role ? by_role->child : NULL; item; item = item->next) {
        if (!add(s, item, item->string))
            return false;
    }
    return true;
}

static bool add_resources(const state_reader *s, const cJSON *agent)
{
    const cJSON *full = member(agent, "unreserved_resources_full");
    const cJSON *flat = member(agent, "unreserved_resources");
    const cJSON *reserved_full = member(agent, "reserved_resources_full");
    const cJSON *reserved = member(agent, "reserved_resources");
    if (!full && !flat) {
        const cJSON *total = member(agent, "resources");
        const cJSON *by_role = reserved_full ? reserved_full : reserved;
        if (total && !(by_role && by_role->child))
            return add_flat(s, total, "*");
        ol_error_set(s->err, "the agent has %s",
                     total ? "reservations but no 'unreserved_resources'" : "no 'resources'");
        return blame(s, agent);
    }
    return (full ? add_full(s, full, "*") : add_flat(s, flat, "*")) &&
           (reserved_full ? add_by_role(s, reserved_full, add_full)
                          : add_by_role(s, reserved, add_flat));
}

static ol_attribute *read_attribute(const state_reader *s, const cJSON *json)
{
    const char *name = ol_arena_strdup(s->arena, json->string);
    if (cJSON_IsNumber(json))
        return ol_attribute_scalar(s->arena, name, json->valuedouble);
    ol_attribute *attribute =
        ol_attribute_text(s->arena, name, ol_arena_strdup(s->arena, json->valuestring));
    ol_value value;
    ol_error not_ranges;
    if (json->valuestring[0] == '[' &&
        ol_value_parse(s->arena, json->valuestring, &value, &not_ranges) && value.ranges) {
        attribute->type = value.type;
        attribute->ranges = value.ranges;
        attribute->text = NULL;
    }
    return attribute;
}

static bool read_attributes(const state_reader *s, const cJSON *json, ol_attribute_list *list)
{
    if (json && !cJSON_IsObject(json))
        return mismatch(s, json, "an object");
    list->items = OL_NEW_ARRAY(s->arena, ol_attribute *, (size_t)cJSON_GetArraySize(json));
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next) {
        if (!cJSON_IsNumber(item) && !cJSON_IsString(item))
            return mismatch(s, item, "a number or a string");
        list->items[list->n++] = read_attribute(s, item);
    }
    return true;
}

static bool read_name(const state_reader *s, const cJSON *agent, const char *key, const char **name)
{
    const cJSON *json = member(agent, key);
    if (!json) {
        ol_error_set(s->err, "the agent has no '%s'", key);
        return blame(s, agent);
    }
    *name = ol_arena_strdup(s->arena, cJSON_GetStringValue(json));
    return (*name && **name) || mismatch(s, json, "a name");
}

static bool read_agent(const state_reader *s, const cJSON *json, ol_agent_spec *spec)
{
    if (!cJSON_IsObject(json))
        return mismatch(s, json, "an object");
    g_ptr_array_set_size(s->resources, 0);
    if (!read_name(s, json, "id", &spec->id) || !read_name(s, json, "hostname", &spec->hostname) ||
        !add_resources(s, json))
        return false;
    spec->resources.n = s->resources->len;
    spec->resources.items =
        ol_arena_copy(s->arena, s->resources->pdata, s->resources->len, sizeof(ol_resource *));
    return read_attributes(s, member(json, "attributes"), &spec->attributes);
}

bool ol_state_text_read(ol_arena *arena, const char *file, const char *text, ol_agent_specs *agents,
                        ol_error *err)
{
    g_autoptr(ol_arena) scratch = ol_arena_new();
    g_autoptr(GPtrArray) resources = g_ptr_array_new();
    state_reader s = {arena, file, text, resources, err};
    const cJSON *state = ol_json_parse(scratch, text, file, err);
    if (!state)
        return false;
    const cJSON *list = member(state, member(state, "slaves") ? "slaves" : "agents");
    if (!cJSON_IsArray(list)) {
        ol_error_set(err, "no list of 'slaves': this is not a master's reply to GET /state");
        return blame(&s, list ? list : state);
    }
    ol_agent_spec *specs = OL_NEW_ARRAY(arena, ol_agent_spec, (size_t)cJSON_GetArraySize(list));
    *agents = (ol_agent_specs){specs, 0};
    for (const cJSON *agent = list->child; agent; agent = agent->next) {
        if (!read_agent(&s, agent, &specs[agents->n++]))
            return false;
    }
    return true;
}

bool ol_state_file_read(ol_arena *arena, const char *path, ol_agent_specs *agents, ol_error *err)
{
    g_autoptr(ol_arena) scratch = ol_arena_new();
    const char *text = ol_file_read_text(scratch, path, OL_MAX_STORED_BYTES, "a /state reply", err);
    return text && ol_state_text_read(arena, path, text, agents, err);
}
