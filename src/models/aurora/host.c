#include "models/aurora/host.h"

#include "support/units.h"

#include <stdlib.h>
#include <string.h>

const char *const ol_aurora_resource_names[] = {"cpus", "mem", "disk", "gpus", "ports"};

static int compare_labels(const void *left, const void *right)
{
    const ol_aurora_label *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : g_strcmp0(a->value, b->value);
}

void ol_aurora_host_set_labels(ol_aurora_host *host, ol_aurora_label *labels, size_t n_labels)
{
    qsort(labels, n_labels, sizeof *labels, compare_labels);
    size_t n = 0;
    for (size_t i = 0; i < n_labels; i++) {
        /* A bare name sorts first, and gives way to a value. */
        if (n > 0 && strcmp(labels[n - 1].name, labels[i].name) == 0 &&
            (!labels[n - 1].value || g_strcmp0(labels[n - 1].value, labels[i].value) == 0))
            n--;
        labels[n++] = labels[i];
    }
    host->labels = labels;
    host->n_labels = n;
}

/* The place of the first label that is not below `label`. */
static size_t lower_bound(const ol_aurora_host *host, ol_aurora_label label)
{
    size_t low = 0, high = host->n_labels;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_labels(&host->labels[middle], &label) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const ol_aurora_label *ol_aurora_host_find(const ol_aurora_host *host, const char *name, size_t *n)
{
    size_t first = lower_bound(host, (ol_aurora_label){name, NULL}), end = first;
    while (end < host->n_labels && strcmp(host->labels[end].name, name) == 0)
        end++;
    *n = end - first;
    return *n > 0 ? &host->labels[first] : NULL;
}

bool ol_aurora_host_has(const ol_aurora_host *host, const char *name, const char *value)
{
    ol_aurora_label label = {name, value};
    size_t place = lower_bound(host, label);
    return place < host->n_labels && compare_labels(&host->labels[place], &label) == 0;
}

bool ol_aurora_host_is_dedicated(const ol_aurora_host *host)
{
    size_t n;
    return ol_aurora_host_find(host, "dedicated", &n) != NULL;
}

bool ol_aurora_host_equal(const ol_aurora_host *a, const ol_aurora_host *b)
{
    if (strcmp(a->hostname, b->hostname) != 0 || strcmp(a->agent_id, b->agent_id) != 0 ||
        a->n_labels != b->n_labels)
        return false;
    for (size_t i = 0; i < a->n_labels; i++)
        if (compare_labels(&a->labels[i], &b->labels[i]) != 0)
            return false;
    return true;
}

const ol_aurora_host *ol_aurora_host_copy(ol_arena *arena, const ol_aurora_host *host)
{
    ol_aurora_label *labels = OL_NEW_ARRAY(arena, ol_aurora_label, host->n_labels);
    for (size_t i = 0; i < host->n_labels; i++)
        labels[i] = (ol_aurora_label){ol_arena_strdup(arena, host->labels[i].name),
                                      ol_arena_strdup(arena, host->labels[i].value)};
    ol_aurora_host *copy = OL_NEW(arena, ol_aurora_host);
    *copy = (ol_aurora_host){ol_arena_strdup(arena, host->hostname),
                             ol_arena_strdup(arena, host->agent_id), labels, host->n_labels};
    return copy;
}

cJSON *ol_aurora_host_to_json(const ol_aurora_host *host)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "hostname", host->hostname);
    cJSON_AddStringToObject(json, "agent_id", host->agent_id);
    cJSON *attributes = cJSON_AddObjectToObject(json, "attributes"), *values = NULL;
    for (size_t i = 0; i < host->n_labels; i++) {
        const ol_aurora_label *label = &host->labels[i];
        if (!values || strcmp(values->string, label->name) != 0)
            values = cJSON_AddArrayToObject(attributes, label->name);
        if (label->value)
            cJSON_AddItemToArray(values, cJSON_CreateString(label->value));
    }
    return json;
}

/* The declared type decides, whichever field is set. */
static const char *attribute_value(ol_arena *arena, const ol_attribute *attribute)
{
    if (attribute->type == OL_VALUE(TEXT))
        return attribute->text ? attribute->text->value : "";
    if (attribute->type != OL_VALUE(SCALAR))
        return NULL;
    double number = attribute->scalar ? attribute->scalar->value : 0;
    return ol_arena_strdup(arena, ol_java_double_text(number).text);
}

static double amount_of(const ol_resource *resource, ol_aurora_resource kind)
{
    if (kind != OL_AURORA_PORTS)
        return resource->scalar ? resource->scalar->value : 0;
    double count = 0;
    for (size_t i = 0; resource->ranges && i < resource->ranges->n_range; i++) {
        const Mesos__V1__Value__Range *range = resource->ranges->range[i];
        if (range->begin <= range->end)
            count += (double)(range->end - range->begin) + 1;
    }
    return count;
}

ol_aurora_offer ol_aurora_offer_convert(ol_arena *arena, const ol_offer *offer)
{
    ol_aurora_offer result = {.host = {offer->hostname, offer->agent_id->value, NULL, 0}};

    ol_aurora_label *labels = OL_NEW_ARRAY(arena, ol_aurora_label, offer->n_attributes);
    for (size_t i = 0; i < offer->n_attributes; i++)
        labels[i] = (ol_aurora_label){offer->attributes[i]->name,
                                      attribute_value(arena, offer->attributes[i])};
    ol_aurora_host_set_labels(&result.host, labels, offer->n_attributes);

    for (size_t i = 0; i < offer->n_resources; i++) {
        const ol_resource *resource = offer->resources[i];
        for (ol_aurora_resource kind = 0; kind < OL_AURORA_N_RESOURCES; kind++)
            if (!resource->revocable && strcmp(resource->name, ol_aurora_resource_names[kind]) == 0)
                result.amounts.of[kind] += amount_of(resource, kind);
    }

    if (offer->unavailability) {
        result.has_unavailability = true;
        result.unavailable_from_ms = offer->unavailability->start->nanoseconds / OL_MILLISECOND;
    }
    return result;
}
