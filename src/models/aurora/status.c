#include "models/aurora/status.h"

const char *const ol_aurora_status_names[] = {"INIT",     "THROTTLED", "PENDING",    "ASSIGNED",
                                              "STARTING", "RUNNING",   "PREEMPTING", "RESTARTING",
                                              "DRAINING", "KILLING",   "FINISHED",   "FAILED",
                                              "KILLED",   "LOST",      NULL};

ol_aurora_status ol_aurora_status_of(ol_task_state state)
{
    switch (state) {
    case OL_TASK(STAGING):
    case OL_TASK(STARTING):
        return OL_STATUS(STARTING);
    case OL_TASK(RUNNING):
        return OL_STATUS(RUNNING);
    case OL_TASK(FINISHED):
        return OL_STATUS(FINISHED);
    case OL_TASK(FAILED):
        return OL_STATUS(FAILED);
    case OL_TASK(KILLING):
    case OL_TASK(KILLED):
        return OL_STATUS(KILLED);
    default:
        return OL_STATUS(LOST);
    }
}

static ol_aurora_effects from_waiting(ol_aurora_status from, ol_aurora_status to)
{
    if (from == OL_STATUS(INIT))
        return (ol_aurora_effects){.moves = to == OL_STATUS(PENDING) || to == OL_STATUS(THROTTLED)};
    return (ol_aurora_effects){.moves = to == from + 1, .deletes = to == OL_STATUS(KILLING)};
}

static ol_aurora_effects from_active(ol_aurora_status from, ol_aurora_status to,
                                     ol_aurora_policy policy)
{
    ol_aurora_effects effects = {.moves = to > from};
    if (to == OL_STATUS(FINISHED)) {
        effects.replaces = policy.service;
    } else if (to == OL_STATUS(FAILED)) {
        effects.counts_failure = true;
        effects.replaces = policy.service || policy.max_failures == -1 ||
                           policy.failures + 1 < policy.max_failures;
    } else if (ol_aurora_has_ended(to)) {
        effects.replaces = true;
        effects.kills = from == OL_STATUS(ASSIGNED) && to == OL_STATUS(LOST);
    } else {
        effects.kills = to > OL_STATUS(RUNNING);
    }
    return effects;
}

ol_aurora_effects ol_aurora_transition(ol_aurora_status from, ol_aurora_status to,
                                       ol_aurora_policy policy)
{
    if (from <= OL_STATUS(PENDING))
        return from_waiting(from, to);
    if (from <= OL_STATUS(RUNNING))
        return from_active(from, to, policy);

    /* The task should be gone, so any sign of life is answered with a kill. */
    if (to >= OL_STATUS(ASSIGNED) && to <= OL_STATUS(RUNNING))
        return (ol_aurora_effects){.kills = true};
    if (from >= OL_STATUS(KILLING))
        return (ol_aurora_effects){.moves = from == OL_STATUS(KILLING) && ol_aurora_has_ended(to)};
    return (ol_aurora_effects){.moves = to >= OL_STATUS(KILLING),
                               .replaces = ol_aurora_has_ended(to),
                               .kills = to == OL_STATUS(LOST)};
}
