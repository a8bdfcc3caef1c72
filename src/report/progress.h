/* A status line on standard error, which appears once a run has lasted long enough to need one.
 * A NULL progress shows nothing, and any thread may call. */
#ifndef OL_REPORT_PROGRESS_H
#define OL_REPORT_PROGRESS_H

#include "driver/trace.h"

typedef struct ol_progress ol_progress;

/* NULL unless standard error is a terminal. */
ol_progress *ol_progress_new(size_t n_files);
void ol_progress_free(ol_progress *progress);

/* The file of that index, which outlives the progress, is now the first that is not done. */
void ol_progress_reach(ol_progress *progress, size_t index, const char *path);

/* Shows how far that file has got, if it is the one. */
void ol_progress_note(ol_progress *progress, size_t index, const ol_record *record);

/* Takes the line away while something else is printed. */
void ol_progress_hide(ol_progress *progress);
void ol_progress_show(ol_progress *progress);

#endif
