/* The checks that Aurora makes before it puts a task on an offer. */
#ifndef OL_MODELS_AURORA_VETO_H
#define OL_MODELS_AURORA_VETO_H

#include "models/aurora/job.h"

/* How long before its maintenance a host stops taking tasks, unless configured. */
#define OL_AURORA_THRESHOLD_MS INT64_C(360000)

typedef enum {
    OL_VETO_NONE,
    OL_VETO_DEDICATED,
    OL_VETO_MAINTENANCE,
    OL_VETO_CONSTRAINT,
    OL_VETO_LIMIT,
    OL_VETO_RESOURCES,
} ol_aurora_veto_type;

/* All are of one type; only a lack of resources gives more than one. */
typedef struct {
    ol_aurora_veto_type type;
    const char *messages[OL_AURORA_N_RESOURCES];
    size_t n;
} ol_aurora_vetoes;

typedef struct {
    const ol_aurora_config *config;
    const ol_aurora_spread *spread;
    ol_aurora_amounts overhead; /* The executor's. */
    int64_t now_ms, threshold_ms;
    bool host_is_drained; /* An operator is draining it, or has. */
} ol_aurora_request;

/* The messages live in `arena`. */
ol_aurora_vetoes ol_aurora_veto(ol_arena *arena, const ol_aurora_request *request,
                                const ol_aurora_offer *offer);

/* "CONSTRAINT_MISMATCH" */
const char *ol_aurora_veto_name(ol_aurora_veto_type type);

#endif
