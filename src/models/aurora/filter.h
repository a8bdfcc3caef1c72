/* Aurora's scheduling filter: whether one task of a job may go to an offer, and why not. */
#ifndef OL_MODELS_AURORA_FILTER_H
#define OL_MODELS_AURORA_FILTER_H

#include "mesos/messages.h"
#include "support/json.h"

/* What `offerlab match` asks: a job, where its tasks already run, and the time. */
typedef struct ol_aurora_query ol_aurora_query;

/* Reads a job file ("-" is standard input). It lives in `arena`; errors carry their position. */
const ol_aurora_query *ol_aurora_query_read(ol_arena *arena, const char *path, ol_error *err);

typedef struct {
    const char *kind; /* A veto type: "CONSTRAINT_MISMATCH". */
    const char *message;
} ol_aurora_reason;

typedef struct {
    const ol_aurora_reason *reasons; /* None if the task fits. */
    size_t n_reasons;
    cJSON *host; /* {hostname, agent_id, attributes}. The arena frees it: add it by reference. */
    bool dedicated;
    bool has_unavailability;
    int64_t unavailable_from_ms;
} ol_aurora_verdict;

/* Adds no executor overhead. The verdict lives in `arena`. */
ol_aurora_verdict ol_aurora_query_judge(ol_arena *arena, const ol_aurora_query *query,
                                        const ol_offer *offer);

#endif
