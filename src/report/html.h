/* The HTML report: one page that needs no network. */
#ifndef OL_REPORT_HTML_H
#define OL_REPORT_HTML_H

#include "engine/run.h"
#include "report/timeline.h"

/* Writes a page of one run. `note` is plain text shown above it, such as the scenario that a
 * finding was shrunk to; it may be NULL. */
bool ol_html_write_run(const char *path, const ol_scenario *scenario, const ol_result *result,
                       const ol_timeline *timeline, const char *note, ol_error *err);

#endif
