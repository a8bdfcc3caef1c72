/* A --trace file: the calls, events and notes of a run as JSON Lines. */
#ifndef OL_REPORT_TRACE_FILE_H
#define OL_REPORT_TRACE_FILE_H

#include "driver/trace.h"

typedef struct ol_trace_file ol_trace_file;

/* Creates or empties the file; "-" is standard output. */
ol_trace_file *ol_trace_file_open(const char *path, ol_error *err);

/* Writes out whole lines each time the world settles, so that the file can be followed. */
ol_trace_reader ol_trace_file_reader(ol_trace_file *file);

/* Frees it, and fails if any write did. NULL is allowed. */
bool ol_trace_file_close(ol_trace_file *file, ol_error *err);

#endif
