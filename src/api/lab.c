/* A run that a test feeds one step at a time. */
#include "api/api.h"

#include "api/answers.h"
#include "report/findings.h"

struct ol_lab {
    ol_arena *arena; /* Holds the lab itself. */
    ol_guest guest;
    ol_scenario scenario;
    ol_answers *answers;
    ol_trace_reader reader;
    ol_run_options options;
    ol_run *run;
    bool after_expect;
};

static bool fail_with_text(GString *text, ol_error *err)
{
    return err && ol_fail(err, "%s", g_strchomp(text->str));
}

/* Advice is left out: it would bury the cause, and does not fail a lab. */
static bool fail_with_findings(const ol_finding *findings, size_t n_findings, ol_error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < n_findings; i++) {
        ol_finding finding = findings[i];
        finding.at = (ol_position){0}; /* A place in a string means less than the caller's line. */
        if (finding.severity != OL_ADVICE)
            ol_findings_write(text, &finding, 1, false);
    }
    return fail_with_text(text, err);
}

/* Delivers what the test's own calls on the mock have caused. */
static bool settle(ol_lab *lab, ol_error *err)
{
    ol_world *world = ol_run_world(lab->run);
    const char *cause;
    ol_world_settle(world);
    return !ol_world_halted(world, &cause) || (err && ol_fail(err, "%s", cause));
}

static bool perform(ol_lab *lab, const ol_step *step, ol_error *err)
{
    ol_finding finding;
    lab->after_expect = false;
    bool done = settle(lab, err) &&
                (ol_run_step(lab->run, step, &finding) || fail_with_findings(&finding, 1, err));
    lab->after_expect = step->kind == OL_STEP_EXPECT;
    return done;
}

/* An `expect` sees the calls from the first step after the previous one, so calls that the test
 * makes itself must count as a step. */
static void before_call(ol_guest *guest)
{
    ol_lab *lab = OL_OWNER(guest, ol_lab, guest);
    if (lab->after_expect)
        ol_lab_step(lab, "advance: 0s", NULL);
}

/* The run is given a scenario without steps, so that it keeps all that a later one may ask about.
 * Frees the lab if it fails. */
static bool begin(ol_lab *lab, const ol_scenario *setup, ol_error *err)
{
    lab->scenario = *setup;
    lab->scenario.steps = (ol_steps){0};
    lab->answers = ol_answers_new(lab->arena);
    lab->reader = ol_answers_reader(lab->answers);
    lab->options = (ol_run_options){.readers = &lab->reader,
                                    .n_readers = 1,
                                    .scheduler = &ol_guest_scheduler,
                                    .scheduler_context = &lab->guest};
    lab->run = ol_run_begin(lab->arena, &lab->scenario, &lab->options);
    if (!ol_run_steps(lab->run)) {
        ol_lab_end(lab, err);
        return false;
    }
    for (size_t i = 0; i < setup->steps.n; i++) {
        if (!perform(lab, &setup->steps.items[i], err)) {
            ol_lab_free(lab);
            return false;
        }
    }
    return true;
}

ol_lab *ol_lab_new(const ol_framework *framework, void *context, const char *setup, ol_error *err)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    g_autoptr(GString) errors = g_string_new(NULL);
    const ol_scenario *scenario =
        ol_api_read_scenario(arena, "<setup>", setup && *setup ? setup : "steps: []", true, errors);
    if (!scenario) {
        fail_with_text(errors, err);
        return NULL;
    }
    ol_lab *lab = OL_NEW(arena, ol_lab);
    lab->arena = g_steal_pointer(&arena);
    lab->guest = ol_guest_of(framework, context);
    lab->guest.before_call = before_call;
    return begin(lab, scenario, err) ? lab : NULL;
}

bool ol_lab_end(ol_lab *lab, ol_error *err)
{
    ol_error halt;
    bool was_going = settle(lab, &halt);
    ol_result result = ol_run_end(lab->run);
    if (result.verdict != OL_PASSED)
        fail_with_findings(result.findings, result.n_findings, err);
    else if (!was_going && err)
        *err = halt;
    ol_arena_free(lab->arena);
    return was_going && result.verdict == OL_PASSED;
}

void ol_lab_free(ol_lab *lab)
{
    if (!lab)
        return;
    ol_world_halt(ol_run_world(lab->run), OL_HALT_FAILED, "the lab was freed");
    ol_lab_end(lab, NULL);
}

ol_mock *ol_lab_mock(ol_lab *lab)
{
    return ol_driver_self(ol_world_driver(ol_run_world(lab->run), 0));
}

bool ol_lab_step(ol_lab *lab, const char *step, ol_error *err)
{
    g_autoptr(GString) errors = g_string_new(NULL);
    ol_reading reading = ol_api_reading(lab->arena, true, errors);
    const ol_step *read = ol_step_read_text(&reading, &lab->scenario, "<step>", step ? step : "");
    return read ? perform(lab, read, err) : fail_with_text(errors, err);
}

bool ol_lab_offer(ol_lab *lab, const Mesos__V1__Offer *offer, ol_error *err)
{
    g_autofree char *json = ol_message_print(offer, err);
    if (!json)
        return false;
    g_autofree char *step = g_strdup_printf("{\"offer\": {\"raw\": %s}}", json);
    return ol_lab_step(lab, step, err);
}

const Mesos__V1__TaskInfo *const *ol_lab_launched(ol_lab *lab, const char *offer_id,
                                                  size_t *n_tasks, ol_error *err)
{
    return settle(lab, err)
               ? ol_answers_launched(lab->answers, offer_id, n_tasks, OL_OR_UNREAD(err))
               : NULL;
}

bool ol_lab_not_launched(ol_lab *lab, const char *offer_id, ol_error *err)
{
    return settle(lab, err) && ol_answers_not_launched(lab->answers, offer_id, OL_OR_UNREAD(err));
}

bool ol_lab_declined(ol_lab *lab, const char *offer_id, double refuse_seconds, ol_error *err)
{
    return settle(lab, err) &&
           ol_answers_declined(lab->answers, offer_id, refuse_seconds, OL_OR_UNREAD(err));
}
