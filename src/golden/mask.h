/* Masking what differs from one run of a user's framework to the next. */
#ifndef OL_GOLDEN_MASK_H
#define OL_GOLDEN_MASK_H

#include "support/json.h"

typedef struct {
    GRegex *const *patterns; /* What they match becomes <redacted>. */
    size_t n_patterns;
    const char *const *placeholders; /* As in ol_result. */
    bool numbers;                    /* UUIDs and wall-clock stamps become <uuid-1> and <time-1>. */
} ol_mask;

static inline bool ol_mask_is_empty(const ol_mask *mask)
{
    return mask->n_patterns == 0 && !mask->placeholders && !mask->numbers;
}

/* These fail only when a pattern backtracks past its limit. Each call numbers from 1. */

/* Patterns see one line at a time. The result lives in `arena`. */
const char *ol_mask_text(ol_arena *arena, const ol_mask *mask, const char *text, ol_error *err);

/* Patterns see each key and value, and each member as `"key": value`. With `sort`, two trees that
 * differ only in the order of their members and items end up the same. */
bool ol_mask_json(const ol_mask *mask, cJSON *json, bool sort, ol_error *err);

/* Puts only the placeholders' names in, and only into strings. Returns whether there were any. */
bool ol_mask_placeholders(const ol_mask *mask, cJSON *json);

#endif
