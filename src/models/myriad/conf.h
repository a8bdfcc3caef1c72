/* The `conf` of the Myriad model: the paths of Myriad's configuration file, joined by dots. */
#ifndef OL_MODELS_MYRIAD_CONF_H
#define OL_MODELS_MYRIAD_CONF_H

#include "mesos/work.h"

typedef struct {
    const char *name;
    int64_t number; /* 0 for any. */
} ol_myriad_port;

/* A process that Myriad runs: the node manager, or a service. */
typedef struct {
    const char *name;
    double cpus, mem;
    GPtrArray *ports;
    int64_t max_instances; /* Of a service; 0 for no limit. */
} ol_myriad_process;

/* The capacity that a node manager hands to YARN. */
typedef struct {
    const char *name;
    int64_t cpu, mem;
    int64_t at_start;
} ol_myriad_profile;

typedef struct {
    const char *name, *role;
    double failover_timeout;
    bool checkpoint, ha_enabled;
    double executor_mem;
    ol_myriad_process node_manager;
    GPtrArray *profiles, *services; /* In the order of their first mention. */
    GHashTable *profile_by_name, *service_by_name;
} ol_myriad_conf;

/* Tells `problems` of each bad setting, and leaves it out. The result lives in `arena` and
 * borrows from `config`. */
const ol_myriad_conf *ol_myriad_conf_read(ol_arena *arena, const ol_model_config *config,
                                          const ol_problems *problems);

#endif
