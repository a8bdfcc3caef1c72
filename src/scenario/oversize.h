/* Refuses at a glance a text that would take seconds to parse, only to be found past a limit. */
#ifndef OL_SCENARIO_OVERSIZE_H
#define OL_SCENARIO_OVERSIZE_H

#include "support/error.h"
#include "support/limits.h"

/* Each is a format with its argument. */
#define OL_TOO_MANY_NODES                                                                          \
    "past the limit of %d million nodes, aliases spelt out", OL_MAX_NODES / 1000000
#define OL_TOO_MANY_AGENTS "past the limit of %d million agents", OL_MAX_AGENTS / 1000000

/* False if the YAML or JSON `text` plainly has too many nodes, or too long a list of agents. It
 * may overlook some, so the parser and the reader still count exactly. */
bool ol_oversize_check(const char *text, const char *file, ol_error *err);

#endif
