#include "models/aurora/job.h"

#include "support/units.h"

#include <string.h>

/* The most that one task may ask for. */
enum { MAX_PORTS = 1000 };

static bool check_dedicated(const ol_aurora_constraint *constraint, const char *role, ol_error *err)
{
    if (constraint->is_limit || constraint->values[1])
        return ol_fail(err, "a dedicated constraint takes a single value, not '%s'",
                       constraint->text);
    g_autofree char *owner = g_strndup(constraint->values[0], strcspn(constraint->values[0], "/"));
    return strcmp(owner, role) == 0 || strcmp(owner, "*") == 0 ||
           ol_fail(err, "a job of role '%s' may not use hosts dedicated to '%s'", role, owner);
}

bool ol_aurora_constraint_parse(ol_arena *arena, const char *role, const char *name,
                                const char *text, ol_aurora_constraint *constraint, ol_error *err)
{
    static char *const one_empty_value[] = {"", NULL};
    *constraint = (ol_aurora_constraint){.name = ol_arena_strdup(arena, name),
                                         .text = ol_arena_strdup(arena, text),
                                         .is_limit = g_str_has_prefix(text, "limit:"),
                                         .negated = text[0] == '!',
                                         .values = one_empty_value};
    const char *values = text + constraint->negated;
    if (constraint->is_limit) {
        if (!ol_parse_integer(text + strlen("limit:"), INT32_MIN, INT32_MAX, &constraint->limit,
                              err))
            return ol_fail_within(err, "constraint '%s'", name);
    } else if (*values) {
        constraint->values =
            ol_arena_adopt(arena, g_strsplit(values, ",", -1), (GDestroyNotify)g_strfreev);
    }
    return strcmp(name, "dedicated") != 0 || check_dedicated(constraint, role, err);
}

bool ol_aurora_amount_check(ol_aurora_resource kind, double amount, ol_error *err)
{
    const char *name = ol_aurora_resource_names[kind];
    if (kind <= OL_AURORA_DISK && amount <= 0)
        return ol_fail(err, "Aurora refuses a job whose %s is not above 0", name);
    if (amount < 0)
        return ol_fail(err, "%s must not be negative", name);
    if (kind == OL_AURORA_PORTS && amount > MAX_PORTS)
        return ol_fail(err, "past the limit of %d ports for one task", MAX_PORTS);
    return true;
}

cJSON *ol_aurora_config_to_json(const ol_aurora_config *config)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", config->name);
    cJSON_AddStringToObject(json, "role", config->role);
    cJSON_AddBoolToObject(json, "service", config->service);
    for (ol_aurora_resource kind = 0; kind < OL_AURORA_N_RESOURCES; kind++)
        cJSON_AddItemToObject(json, ol_aurora_resource_names[kind],
                              ol_json_number(config->amounts.of[kind]));
    cJSON *constraints = cJSON_AddObjectToObject(json, "constraints");
    for (size_t i = 0; i < config->n_constraints; i++)
        cJSON_AddStringToObject(constraints, config->constraints[i].name,
                                config->constraints[i].text);
    return json;
}

struct ol_aurora_spread {
    GHashTable *counts; /* By label. */
};

static guint hash_label(const void *key)
{
    const ol_aurora_label *label = key;
    return g_str_hash(label->name) * 31 + g_str_hash(label->value);
}

static gboolean labels_equal(const void *left, const void *right)
{
    const ol_aurora_label *a = left, *b = right;
    return strcmp(a->name, b->name) == 0 && strcmp(a->value, b->value) == 0;
}

ol_aurora_spread *ol_aurora_spread_new(ol_arena *arena)
{
    ol_aurora_spread *spread = OL_NEW(arena, ol_aurora_spread);
    spread->counts = ol_arena_adopt(arena, g_hash_table_new(hash_label, labels_equal),
                                    (GDestroyNotify)g_hash_table_unref);
    return spread;
}

void ol_aurora_spread_add(ol_aurora_spread *spread, const ol_aurora_host *host, int n_tasks)
{
    for (size_t i = 0; i < host->n_labels; i++) {
        const ol_aurora_label *label = &host->labels[i];
        if (label->value)
            g_hash_table_insert(spread->counts, (void *)label,
                                GINT_TO_POINTER(ol_aurora_spread_count(spread, label) + n_tasks));
    }
}

int ol_aurora_spread_count(const ol_aurora_spread *spread, const ol_aurora_label *label)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(spread->counts, label));
}
