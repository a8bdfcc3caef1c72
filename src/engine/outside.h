/* What a run has outside its own process: frameworks, programs, a folder and the real clock. */
#ifndef OL_ENGINE_OUTSIDE_H
#define OL_ENGINE_OUTSIDE_H

#include "driver/world.h"
#include "scenario/scenario.h"

typedef struct ol_outside ol_outside;

/* Listens on a free port for each `command` of the scenario. Comes before the world, which is
 * told the first one's port; free it after the world. */
ol_outside *ol_outside_new(const ol_scenario *scenario, ol_error *err);
void ol_outside_free(ol_outside *outside);
uint16_t ol_outside_port(const ol_outside *outside);

/* Seats the scenario's scheduler of that index, which is a `command`. */
ol_driver *ol_outside_seat(ol_outside *outside, ol_world *world, size_t index);

/* Fills in {master}, {tmp} and {port}. */
const char *ol_outside_expand(ol_outside *outside, ol_arena *arena, const char *text);

/* The other way round, for goldens: each value and then its placeholder, ending with NULL. */
const char *const *ol_outside_placeholders(const ol_outside *outside, ol_arena *arena);

/* Runs a program to its end, serving the frameworks meanwhile. */
bool ol_outside_exec(ol_outside *outside, ol_world *world, const char *const *command,
                     ol_error *err);

/* As ol_world_advance_to, but in real time under `clock: real`. */
void ol_outside_advance_to(ol_outside *outside, ol_world *world, ol_time until);

/* Lets time and allocation go on until `holds`, or until the frameworks' `timeout` is over. */
bool ol_outside_await(ol_outside *outside, ol_world *world, bool (*holds)(void *context),
                      void *context);

/* Appends the last lines that each framework printed, under a heading. */
void ol_outside_write_output(const ol_outside *outside, GString *out);

#endif
