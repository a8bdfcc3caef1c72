/* Findings as text for people. Users' text in them is made harmless to a terminal. */
#ifndef OL_REPORT_FINDINGS_H
#define OL_REPORT_FINDINGS_H

#include "checks/finding.h"

#include <stdio.h>

/* Whether `stream` is a terminal that takes escape codes, and whether it wants colour too. */
bool ol_stream_is_terminal(FILE *stream);
bool ol_stream_wants_colour(FILE *stream);

/* Appends, for each finding, its place and summary, its line of the scenario if the file can be
 * read, and its detail. */
void ol_findings_write(GString *out, const ol_finding *findings, size_t n_findings, bool colour);

#endif
