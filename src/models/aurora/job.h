/* What the tasks of a job ask for, and where the job already has tasks. */
#ifndef OL_MODELS_AURORA_JOB_H
#define OL_MODELS_AURORA_JOB_H

#include "models/aurora/host.h"

#define OL_AURORA_DEFAULT_ROLE "www-data"

typedef struct {
    const char *name, *text;
    bool is_limit;
    int64_t limit;
    bool negated;
    char *const *values; /* Ends with NULL. */
} ol_aurora_constraint;

/* What Aurora calls a task's configuration. */
typedef struct {
    const char *name, *role;
    bool service;
    ol_aurora_amounts amounts;
    const ol_aurora_constraint *constraints;
    size_t n_constraints;
} ol_aurora_config;

/* Errors carry no position. The constraint lives in `arena`; `role` is the job's. */
bool ol_aurora_constraint_parse(ol_arena *arena, const char *role, const char *name,
                                const char *text, ol_aurora_constraint *constraint, ol_error *err);

/* Whether Aurora accepts a job that asks for this much. */
bool ol_aurora_amount_check(ol_aurora_resource kind, double amount, ol_error *err);

/* The caller owns the tree. */
cJSON *ol_aurora_config_to_json(const ol_aurora_config *config);

/* How many of a job's tasks are on hosts with each label. Freed with the arena. */
typedef struct ol_aurora_spread ol_aurora_spread;
ol_aurora_spread *ol_aurora_spread_new(ol_arena *arena);

/* `host` outlives the spread. */
void ol_aurora_spread_add(ol_aurora_spread *spread, const ol_aurora_host *host, int n_tasks);
int ol_aurora_spread_count(const ol_aurora_spread *spread, const ol_aurora_label *label);

#endif
