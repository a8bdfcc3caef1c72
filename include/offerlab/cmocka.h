/* libofferlab for cmocka: assertions that fail at the caller's line with offerlab's explanation,
 * and scenario files as tests. This includes cmocka itself, and `pkg-config offerlab` links it. */
#ifndef OFFERLAB_CMOCKA_H
#define OFFERLAB_CMOCKA_H

#include <offerlab/offerlab.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

/* Each stands for the ol_lab call of the same name. One that fails frees the lab. */
#define ol_assert_new(framework, context, setup)                                                   \
    ol_cmocka_new(framework, context, setup, __FILE__, __LINE__)
#define ol_assert_step(lab, step) ol_cmocka_check(lab, ol_lab_step, step, __FILE__, __LINE__)
#define ol_assert_not_launched(lab, offer_id)                                                      \
    ol_cmocka_check(lab, ol_lab_not_launched, offer_id, __FILE__, __LINE__)
#define ol_assert_declined(lab, offer_id, refuse_seconds)                                          \
    ol_cmocka_declined(lab, offer_id, refuse_seconds, __FILE__, __LINE__)
#define ol_assert_end(lab) ol_cmocka_end(lab, __FILE__, __LINE__)

/* Builds an offer as ol_offer_new does, and sends it. */
#define ol_assert_offer(lab, id, agent_id, resources, attributes)                                  \
    ol_cmocka_offer(lab, id, agent_id, resources, attributes, __FILE__, __LINE__)

/* Also checks how many tasks there are, and gives them. */
#define ol_assert_launched(lab, offer_id, n_tasks)                                                 \
    ol_cmocka_launched(lab, offer_id, n_tasks, __FILE__, __LINE__)

/* As ol_run_file. With OFFERLAB_UPDATE=1 in the environment, it writes the goldens. */
#define ol_assert_scenario(path, framework, context, flags)                                        \
    ol_cmocka_scenario(path, framework, context, flags, __FILE__, __LINE__)

/* As ol_explore_file. */
#define ol_assert_explored(path, framework, context, flags, runs, seed)                            \
    ol_cmocka_explored(path, framework, context, flags, runs, seed, __FILE__, __LINE__)

/* Defines the test `name`, which runs a scenario file or folder with its state as the context. */
#define OL_SCENARIO_TEST(name, path, framework)                                                    \
    static void name(void **state)                                                                 \
    {                                                                                              \
        ol_assert_scenario(path, framework, *state, 0);                                            \
    }

/* The rest serves the macros, and may change. */

/* Frees `text`. cmocka leaves by longjmp, so a long report is cut to fit on the stack. */
static inline void ol_cmocka_report(ol_outcome outcome, char *text, const char *file, int line)
{
    char kept[16384];
    snprintf(kept, sizeof kept, "%s", text);
    free(text);
    _assert_true(outcome == OL_OUTCOME_PASSED, kept, file, line);
}

static inline void ol_cmocka_fail(ol_lab *lab, const ol_error *err, const char *file, int line)
{
    ol_lab_free(lab);
    _assert_true(0, err->message, file, line);
    abort(); /* Not reached: cmocka does not declare that it never returns. */
}

static inline ol_lab *ol_cmocka_new(const ol_framework *framework, void *context, const char *setup,
                                    const char *file, int line)
{
    ol_error err;
    ol_lab *lab = ol_lab_new(framework, context, setup, &err);
    if (!lab)
        ol_cmocka_fail(NULL, &err, file, line);
    return lab;
}

static inline void ol_cmocka_check(ol_lab *lab, bool (*check)(ol_lab *, const char *, ol_error *),
                                   const char *argument, const char *file, int line)
{
    ol_error err;
    if (!check(lab, argument, &err))
        ol_cmocka_fail(lab, &err, file, line);
}

static inline void ol_cmocka_offer(ol_lab *lab, const char *id, const char *agent_id,
                                   const char *resources, const char *attributes, const char *file,
                                   int line)
{
    ol_error err;
    Mesos__V1__Offer *offer = ol_offer_new(id, agent_id, resources, attributes, &err);
    bool sent = offer && ol_lab_offer(lab, offer, &err);
    ol_message_free(offer);
    if (!sent)
        ol_cmocka_fail(lab, &err, file, line);
}

static inline const Mesos__V1__TaskInfo *const *
ol_cmocka_launched(ol_lab *lab, const char *offer_id, size_t expected, const char *file, int line)
{
    ol_error err;
    size_t found;
    const Mesos__V1__TaskInfo *const *tasks = ol_lab_launched(lab, offer_id, &found, &err);
    if (tasks && found != expected)
        snprintf(err.message, sizeof err.message,
                 "expected %zu task%s on the offer '%s', but the scheduler launched %zu", expected,
                 expected == 1 ? "" : "s", offer_id, found);
    if (!tasks || found != expected)
        ol_cmocka_fail(lab, &err, file, line);
    return tasks;
}

static inline void ol_cmocka_declined(ol_lab *lab, const char *offer_id, double refuse_seconds,
                                      const char *file, int line)
{
    ol_error err;
    if (!ol_lab_declined(lab, offer_id, refuse_seconds, &err))
        ol_cmocka_fail(lab, &err, file, line);
}

static inline void ol_cmocka_end(ol_lab *lab, const char *file, int line)
{
    ol_error err;
    if (!ol_lab_end(lab, &err))
        ol_cmocka_fail(NULL, &err, file, line);
}

static inline void ol_cmocka_scenario(const char *path, const ol_framework *framework,
                                      void *context, unsigned flags, const char *file, int line)
{
    const char *update = getenv("OFFERLAB_UPDATE");
    if (update && update[0] == '1' && !(flags & OL_RUN_NO_GOLDEN))
        flags |= OL_RUN_UPDATE;
    char *report;
    ol_outcome outcome = ol_run_file(path, framework, context, flags, &report);
    ol_cmocka_report(outcome, report, file, line);
}

static inline void ol_cmocka_explored(const char *path, const ol_framework *framework,
                                      void *context, unsigned flags, uint64_t runs, uint64_t seed,
                                      const char *file, int line)
{
    char *report;
    ol_outcome outcome = ol_explore_file(path, framework, context, flags, runs, seed, &report);
    ol_cmocka_report(outcome, report, file, line);
}

#endif
