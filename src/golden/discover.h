/* Finding scenario files. */
#ifndef OL_GOLDEN_DISCOVER_H
#define OL_GOLDEN_DISCOVER_H

#include "support/file.h"

typedef struct {
    const char *const *items;
    size_t n;
} ol_paths;

/* The files that `operands` name, and the scenarios under the folders that they name, each once:
 * operands in their order, a folder's contents in byte order. No operand means "scenarios".
 * Fails if an operand cannot be read or nothing is found. The result lives in `arena`. */
bool ol_discover_scenarios(ol_arena *arena, ol_paths operands, ol_paths *found, ol_error *err);

#endif
