#include "models/models.h"

#include <string.h>

const ol_model_terms *const ol_model_list[] = {
    &ol_model_first_fit.terms,
    &ol_model_spark.terms,
    &ol_model_spark_fine.terms,
    &ol_model_aurora.terms,
    &ol_model_myriad.terms,
    &ol_model_script.terms,
    NULL,
};

const ol_scheduler *ol_model_find(const char *name)
{
    for (const ol_model_terms *const *terms = ol_model_list; *terms; terms++) {
        if (strcmp((*terms)->name, name) == 0)
            return (const ol_scheduler *)*terms; /* The terms are a scheduler's first member. */
    }
    return NULL;
}
