/* A child process with all that it starts, which never outlives us, however we end. */
#ifndef OL_HTTP_PROCESS_H
#define OL_HTTP_PROCESS_H

#include "support/units.h"

typedef struct ol_process ol_process;

typedef struct {
    const char *const *command;
    const char *const *environment; /* Whole, as NAME=VALUE. */
    const char *folder;
} ol_program;

/* Starts the program in a session of its own. The end of what it prints is kept in `tail`. */
ol_process *ol_process_start(const ol_program *program, GString *tail, ol_error *err);

/* Reads its output, and says whether it still runs. */
bool ol_process_poll(ol_process *process);

/* Once it has ended: whether with status 0, and "exited with status 3" or the like. */
bool ol_process_succeeded(const ol_process *process);
const char *ol_process_ending(const ol_process *process);

/* The id of its session and process group. */
GPid ol_process_session(const ol_process *process);

/* Kills all that is left. NULL is allowed. */
void ol_process_free(ol_process *process);

/* Appends the last lines of `tail`, indented. */
void ol_tail_write(GString *out, const GString *tail);

#endif
