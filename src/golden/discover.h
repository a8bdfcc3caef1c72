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

/* ".yaml", ".yml" and ".json". Ends with NULL. */
extern const char *const ol_scenario_extensions[];

/* Which of them ends `name`, in any case; or NULL. */
const char *ol_scenario_extension(const char *name);

/* Whether a search of its folder would take this file, which exists, for a scenario. */
bool ol_is_scenario_file(const char *path);

/* Whether it is standard input or a pipe, which has no folder to keep goldens beside. */
bool ol_is_stream(const char *path);

/* Whether two paths name one file or folder, which need not exist yet. */
bool ol_paths_coincide(const char *a, const char *b);

#endif
