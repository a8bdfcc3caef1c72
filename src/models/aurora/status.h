/* Aurora's task statuses, and what a change of status leads to. */
#ifndef OL_MODELS_AURORA_STATUS_H
#define OL_MODELS_AURORA_STATUS_H

#include "mesos/messages.h"

#define OL_STATUS(name) OL_AURORA_STATUS_##name

/* The order matters: waiting, on an agent, being killed there, ended. */
typedef enum {
    OL_STATUS(INIT),
    OL_STATUS(THROTTLED),
    OL_STATUS(PENDING),
    OL_STATUS(ASSIGNED),
    OL_STATUS(STARTING),
    OL_STATUS(RUNNING),
    OL_STATUS(PREEMPTING),
    OL_STATUS(RESTARTING),
    OL_STATUS(DRAINING),
    OL_STATUS(KILLING),
    OL_STATUS(FINISHED),
    OL_STATUS(FAILED),
    OL_STATUS(KILLED),
    OL_STATUS(LOST),
} ol_aurora_status;

/* By status; ends with NULL. */
extern const char *const ol_aurora_status_names[];

ol_aurora_status ol_aurora_status_of(ol_task_state state);

static inline bool ol_aurora_has_ended(ol_aurora_status status)
{
    return status >= OL_STATUS(FINISHED);
}

static inline bool ol_aurora_is_placed(ol_aurora_status status)
{
    return status >= OL_STATUS(ASSIGNED) && !ol_aurora_has_ended(status);
}

/* Whether a task is expected to leave this status soon. */
static inline bool ol_aurora_is_transient(ol_aurora_status status)
{
    return ol_aurora_is_placed(status) && status != OL_STATUS(STARTING) &&
           status != OL_STATUS(RUNNING);
}

/* What decides whether a task that ends is replaced. */
typedef struct {
    bool service;
    int64_t failures, max_failures; /* A maximum of -1 is none. */
} ol_aurora_policy;

/* All false: the change is refused, or is none. */
typedef struct {
    bool moves, deletes, kills, replaces, counts_failure;
} ol_aurora_effects;

ol_aurora_effects ol_aurora_transition(ol_aurora_status from, ol_aurora_status to,
                                       ol_aurora_policy policy);

#endif
