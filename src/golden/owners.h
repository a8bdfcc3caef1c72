/* Which file of a suite owns each golden folder. */
#ifndef OL_GOLDEN_OWNERS_H
#define OL_GOLDEN_OWNERS_H

#include "golden/discover.h"
#include "golden/options.h"
#include "golden/place.h"
#include "scenario/scenario.h"

typedef struct ol_owners ol_owners;

/* Lives in `arena`, and is never changed, so that threads can share it. */
const ol_owners *ol_owners_new(ol_arena *arena, ol_paths files, const ol_golden_options *options);

const char *ol_owners_path(const ol_owners *owners, size_t file);
ol_golden_place ol_owners_place(const ol_owners *owners, size_t file);

/* The place of each of a file's scenarios. Fails, with a position, if a scenario that keeps
 * goldens would share its folder. */
const ol_golden_place *ol_owners_assign(const ol_owners *owners, ol_arena *arena, size_t file,
                                        ol_scenarios scenarios, ol_error *err);

/* Golden folders whose scenario is gone, if the suite is a whole folder `scenarios`. */
ol_paths ol_owners_find_orphans(const ol_owners *owners, ol_arena *arena, ol_paths operands);

#endif
