/* What differs between two JSON values, by path. */
#ifndef OL_FORMATS_DIFF_H
#define OL_FORMATS_DIFF_H

#include "support/json.h"

/* Appends a line for each of the first `most` differences, such as
 * "tasks[nm.1].status.state: TASK_RUNNING -> TASK_LOST", and returns how many there are in all.
 * List items that have an id are paired by it, so a reordering is one difference. */
size_t ol_json_diff(GString *out, const cJSON *before, const cJSON *after, size_t most);

#endif
