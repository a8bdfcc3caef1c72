/* Records a run for the HTML report. */
#ifndef OL_REPORT_TIMELINE_H
#define OL_REPORT_TIMELINE_H

#include "driver/trace.h"
#include "scenario/scenario.h"

typedef struct ol_timeline ol_timeline;

ol_timeline *ol_timeline_new(void);
void ol_timeline_free(ol_timeline *timeline);

/* For the `readers` of one run. */
ol_trace_reader ol_timeline_reader(ol_timeline *timeline);

/* Appends the agents that the run started with and what was recorded, as one JSON object. */
void ol_timeline_write(GString *out, const ol_timeline *timeline, ol_agent_specs agents);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ol_timeline, ol_timeline_free)

#endif
