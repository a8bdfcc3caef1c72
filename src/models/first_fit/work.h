/* A scenario's `submit`, in first-fit's terms. */
#ifndef OL_MODELS_FIRST_FIT_WORK_H
#define OL_MODELS_FIRST_FIT_WORK_H

#include "mesos/work.h"
#include "models/first_fit/book.h"

void ol_ff_check_work(const ol_model_config *config, const ol_work *work, bool is_cancel,
                      const ol_problems *problems);

const char *ol_ff_job_name(const ol_work *work);

/* Adds the instances to the job of that name. */
ol_ff_job *ol_ff_book_submit(ol_ff_book *book, const ol_work *work, ol_error *err);

#endif
