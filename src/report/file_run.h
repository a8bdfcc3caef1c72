/* Running the scenarios of one file against their goldens. */
#ifndef OL_REPORT_FILE_RUN_H
#define OL_REPORT_FILE_RUN_H

#include "golden/owners.h"
#include "report/outcome.h"
#include "report/suite.h"

typedef struct {
    const ol_suite_options *options;
    const ol_owners *owners;
    size_t index; /* Among the owners. */
    const char *path;
    /* Told of each scenario before it runs. `id` is its place among the goldens. May be NULL. */
    void (*begin)(void *context, const char *id, bool is_one_of_several);
    void (*read)(void *context, const ol_record *record); /* May be NULL. */
    void (*report)(void *context, const ol_outcome *outcome);
    void *context;
} ol_file_run;

/* Reports each scenario that the filter lets through, or one outcome if the file is invalid. */
void ol_file_run_all(const ol_file_run *run);

/* Only reads the file, and reports it if it is invalid. */
void ol_file_run_check(const ol_file_run *run);

#endif
