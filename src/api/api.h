/* What the parts of the public library share. */
#ifndef OL_API_API_H
#define OL_API_API_H

#include "engine/run.h"

#include <offerlab/offerlab.h>

/* A caller may pass no error. This gives one that lasts to the end of the enclosing block. */
#define OL_OR_UNREAD(err) ((err) ? (err) : &(ol_error){""})

/* The caller's scheduler, as the context of ol_guest_scheduler. */
typedef struct ol_guest {
    ol_framework framework;
    void *context;
    void (*before_call)(struct ol_guest *guest); /* May be NULL. */
} ol_guest;

static inline ol_guest ol_guest_of(const ol_framework *framework, void *context)
{
    return (ol_guest){.framework = framework ? *framework : (ol_framework){0}, .context = context};
}

/* Passes each hook on to a guest. Its `self` is the ol_mock. */
extern const ol_scheduler ol_guest_scheduler;

/* Reads the one scenario in `text`, or with NULL in the file `path`. Appends a line for each
 * error to `errors`, and gives NULL if there was one. */
const ol_scenario *ol_api_read_scenario(ol_arena *arena, const char *path, const char *text,
                                        bool own_scheduler, GString *errors);

/* A reading whose errors are appended to `errors`. */
ol_reading ol_api_reading(ol_arena *arena, bool own_scheduler, GString *errors);

#endif
