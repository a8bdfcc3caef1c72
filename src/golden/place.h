/* Which folder a scenario's goldens belong in. */
#ifndef OL_GOLDEN_PLACE_H
#define OL_GOLDEN_PLACE_H

#include "support/file.h"

typedef struct {
    const char *root;     /* The folder `golden`, or what stands for it; fit to show to the user. */
    const char *relative; /* "x/y", within it. */
    const char *stem;   /* "scenarios/x/y": the file without its extension, as an absolute path. */
    const char *actual; /* The root under which to save what differed, or NULL. */
} ol_golden_place;

/* The place of the scenario file at `path`. `here` is the working directory, and `root`, unless
 * NULL, stands for the folder `golden`. */
ol_golden_place ol_golden_place_of(ol_arena *arena, const char *here, const char *root,
                                   const char *path);

/* The place of one of a file's several scenarios. */
ol_golden_place ol_golden_place_within(ol_arena *arena, ol_golden_place file, const char *name);

/* "golden/x/y", or with a name, "golden/x/y/trace.txt". */
const char *ol_golden_path(ol_arena *arena, ol_golden_place place, const char *name);

/* A scenario file other than `path` whose name gives it this place, or NULL. */
const char *ol_golden_claimant(ol_arena *arena, ol_golden_place place, const char *path);

#endif
