/* Reading jobs and hosts from JSON: a job file, or the model's stored state. */
#ifndef OL_MODELS_AURORA_READER_H
#define OL_MODELS_AURORA_READER_H

#include "models/aurora/job.h"

/* Results live in `arena`. Each function that is false has set `err`, with the position. */
typedef struct {
    ol_arena *arena;
    const char *file, *text;
    ol_error *err;
} ol_aurora_reader;

/* Puts the position of `json` before the error that has been set, and is false. */
bool ol_aurora_blame(const ol_aurora_reader *reader, const cJSON *json);

/* Checks for an object with only `keys` (any, if NULL), of which the first `n_required` must be
 * there. */
bool ol_aurora_read_object(const ol_aurora_reader *reader, const cJSON *json, const char *what,
                           const char *const *keys, size_t n_required);

/* These read one member of an object, and leave the result alone if it is absent or null. */
bool ol_aurora_read_list(const ol_aurora_reader *reader, const cJSON *object, const char *key,
                         const cJSON **first);
bool ol_aurora_read_text(const ol_aurora_reader *reader, const cJSON *object, const char *key,
                         const char **text);
bool ol_aurora_read_integer(const ol_aurora_reader *reader, const cJSON *object, const char *key,
                            int64_t least, int64_t most, int64_t *integer);

bool ol_aurora_read_config(const ol_aurora_reader *reader, const cJSON *json,
                           ol_aurora_config *config);

/* {name: [value...]} */
bool ol_aurora_read_labels(const ol_aurora_reader *reader, const cJSON *json, ol_aurora_host *host);

#endif
