/* Reading scenarios in the test's own process. */
#ifndef OL_TESTS_SCENARIO_READING_H
#define OL_TESTS_SCENARIO_READING_H

#include "harness/test.h"
#include "scenario/scenario.h"

/* Reads with the built-in vocabulary, and appends each problem to `told` as a line. */
ol_reading reading_into(ol_arena *arena, GString *told);

/* All that is said of the text as the file t.yaml. */
const char *problems_of(ol_arena *arena, const char *text);

/* The only scenario of a text that has no problem. */
const ol_scenario *scenario_of(ol_arena *arena, const char *text);

/* In an agent's flag syntax, with the attributes after a blank. */
const char *agent_text(ol_arena *arena, const ol_agent_spec *agent);

#endif
