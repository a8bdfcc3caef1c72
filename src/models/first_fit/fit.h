/* Whether a job's task fits what is left of an offer, and carving it out. */
#ifndef OL_MODELS_FIRST_FIT_FIT_H
#define OL_MODELS_FIRST_FIT_FIT_H

#include "models/first_fit/book.h"
#include "models/pool.h"

/* Unless it fits or `why` is NULL, appends what stands in the way. */
bool ol_ff_fits(const ol_ff_job *job, const ol_offer *offer, const ol_pool *pool, GString *why);

/* The resources of one task, which fits. */
ol_resource_list ol_ff_carve(const ol_ff_job *job, ol_pool *pool);

#endif
