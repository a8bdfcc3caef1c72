/* An offer as Aurora sees it: a host with attributes, and sums of resources. */
#ifndef OL_MODELS_AURORA_HOST_H
#define OL_MODELS_AURORA_HOST_H

#include "mesos/messages.h"
#include "support/json.h"

/* One value of an attribute. A name that is present without any value has a NULL one. */
typedef struct {
    const char *name, *value;
} ol_aurora_label;

typedef struct {
    const char *hostname, *agent_id;
    const ol_aurora_label *labels; /* Sorted and distinct. */
    size_t n_labels;
} ol_aurora_host;

typedef enum {
    OL_AURORA_CPUS,
    OL_AURORA_MEM,
    OL_AURORA_DISK,
    OL_AURORA_GPUS,
    OL_AURORA_PORTS,
    OL_AURORA_N_RESOURCES
} ol_aurora_resource;

extern const char *const ol_aurora_resource_names[OL_AURORA_N_RESOURCES];

typedef struct {
    double of[OL_AURORA_N_RESOURCES];
} ol_aurora_amounts;

typedef struct {
    ol_aurora_host host;
    ol_aurora_amounts amounts;
    bool has_unavailability;
    int64_t unavailable_from_ms;
} ol_aurora_offer;

/* The result lives in `arena` and borrows from `offer`. */
ol_aurora_offer ol_aurora_offer_convert(ol_arena *arena, const ol_offer *offer);

/* Sorts `labels` in place, drops repeats, and gives them to the host. */
void ol_aurora_host_set_labels(ol_aurora_host *host, ol_aurora_label *labels, size_t n_labels);

/* The labels of that name, in a row; NULL if the host lacks the attribute. */
const ol_aurora_label *ol_aurora_host_find(const ol_aurora_host *host, const char *name, size_t *n);

bool ol_aurora_host_has(const ol_aurora_host *host, const char *name, const char *value);
bool ol_aurora_host_is_dedicated(const ol_aurora_host *host);
bool ol_aurora_host_equal(const ol_aurora_host *a, const ol_aurora_host *b);
const ol_aurora_host *ol_aurora_host_copy(ol_arena *arena, const ol_aurora_host *host);

/* {hostname, agent_id, attributes: {name: [value...]}}. The caller owns the tree. */
cJSON *ol_aurora_host_to_json(const ol_aurora_host *host);

#endif
