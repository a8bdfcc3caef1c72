/* Building what a model launches. Results live in `arena` and borrow all that they are given. */
#ifndef OL_MODELS_TASK_H
#define OL_MODELS_TASK_H

#include "mesos/offer.h"

typedef struct {
    const char *id, *name, *agent;
    ol_resource_list resources;
    const char *command;        /* A shell command; or NULL, and then an `executor`. */
    ol_executor_info *executor; /* May be shared between tasks. */
    ol_bytes data;              /* Left unset if its `data` is NULL. */
} ol_task_spec;

ol_task_info *ol_task_build(ol_arena *arena, const ol_task_spec *spec);

typedef struct {
    const char *id;
    const char *name; /* May be NULL. */
    const char *command;
    ol_resource_list resources;
} ol_executor_spec;

ol_executor_info *ol_executor_build(ol_arena *arena, const ol_executor_spec *spec);

#endif
