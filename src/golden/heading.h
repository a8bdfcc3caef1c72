/* A step as a heading of trace.txt. */
#ifndef OL_GOLDEN_HEADING_H
#define OL_GOLDEN_HEADING_H

#include "scenario/scenario.h"

/* Appends a line. It is made from the step's meaning, not its spelling, holds no path, and leaves
 * out what the calls and events below it show. */
void ol_heading_write(GString *out, const ol_step *step);

#endif
