/* The agents of a real cluster, from a saved reply to a master's GET /state. */
#ifndef OL_SCENARIO_STATE_FILE_H
#define OL_SCENARIO_STATE_FILE_H

#include "scenario/scenario.h"

/* The agents live in `arena`, in the reply's order. Errors name the place in the file. */
bool ol_state_file_read(ol_arena *arena, const char *path, ol_agent_specs *agents, ol_error *err);

/* The same for a reply that is in memory, as UTF-8. */
bool ol_state_text_read(ol_arena *arena, const char *file, const char *text, ol_agent_specs *agents,
                        ol_error *err);

#endif
