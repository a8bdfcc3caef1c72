/* The built-in schedulers. */
#ifndef OL_MODELS_MODELS_H
#define OL_MODELS_MODELS_H

#include "driver/scheduler.h"

extern const ol_scheduler ol_model_first_fit, ol_model_spark, ol_model_spark_fine, ol_model_aurora,
    ol_model_myriad, ol_model_script;

/* Ends with NULL. */
extern const ol_model_terms *const ol_model_list[];

/* NULL if there is no such model. */
const ol_scheduler *ol_model_find(const char *name);

#endif
