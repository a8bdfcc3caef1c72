/* Files run side by side, but report in order: each writes to a draft, which goes to the outputs
 * once all the files before it have. Memory stays bounded, because workers run only so far ahead
 * of the first unfinished file, and one whose draft has grown large waits for its turn. */
#include "report/suite.h"

#include "report/file_run.h"
#include "report/outputs.h"

#include <pthread.h>
#include <string.h>

enum { MAX_AHEAD = 256, LARGE_DRAFT_BYTES = 256 << 10 };

typedef struct {
    const ol_suite_options *options;
    ol_paths files;
    const ol_owners *owners;
    ol_outputs outputs;
    void (*perform)(const ol_file_run *run);

    pthread_mutex_t lock;
    pthread_cond_t turned; /* Unlike a GCond, it costs no system call while nobody waits. */
    size_t next;           /* The first file that has not been started. */
    size_t turn;           /* The first that has not finished reporting. */
    struct job *finished[MAX_AHEAD];
} suite;

typedef struct job {
    suite *suite;
    size_t index;
    ol_draft draft;
    GString *trace_key; /* Says whose a line of the trace is, when there are several. */
} job;

/* The lock is held. */
static void hand_over(job *j, bool must)
{
    suite *s = j->suite;
    while (must && s->turn != j->index)
        pthread_cond_wait(&s->turned, &s->lock);
    if (s->turn == j->index)
        ol_outputs_take(&s->outputs, &j->draft);
}

static void offer_draft(job *j)
{
    pthread_mutex_lock(&j->suite->lock);
    hand_over(j, ol_draft_size(&j->draft) > LARGE_DRAFT_BYTES);
    pthread_mutex_unlock(&j->suite->lock);
}

static void begin_scenario(void *context, const char *id, bool is_one_of_several)
{
    job *j = context;
    if (!is_one_of_several && j->suite->files.n == 1)
        return;
    ol_json_write_string(g_string_assign(j->trace_key, ",\"scenario\":"), id);
}

static void read_record(void *context, const ol_record *record)
{
    job *j = context;
    ol_progress_note(j->suite->outputs.progress, j->index, record);
    if (!j->suite->options->trace)
        return;
    GString *trace = j->draft.trace;
    size_t start = trace->len;
    ol_record_write_json(trace, record);
    if (trace->len > start)
        g_string_insert(trace, (gssize)(trace->len - strlen("}\n")), j->trace_key->str);
    if (trace->len > LARGE_DRAFT_BYTES)
        offer_draft(j);
}

static void report(void *context, const ol_outcome *outcome)
{
    job *j = context;
    ol_draft_add(&j->draft, &j->suite->outputs, outcome);
    offer_draft(j);
}

static job *perform(suite *s, size_t index)
{
    job *j = g_new(job, 1);
    *j = (job){s, index, .trace_key = g_string_new(NULL)};
    ol_draft_init(&j->draft);
    s->perform(&(ol_file_run){.options = s->options,
                              .owners = s->owners,
                              .index = index,
                              .path = s->files.items[index],
                              .begin = s->options->trace ? begin_scenario : NULL,
                              .read = s->options->trace || s->outputs.progress ? read_record : NULL,
                              .report = report,
                              .context = j});
    return j;
}

static void show_turn(suite *s)
{
    if (s->turn < s->files.n)
        ol_progress_reach(s->outputs.progress, s->turn, s->files.items[s->turn]);
}

/* The lock is held. */
static void retire(suite *s, job *done)
{
    s->finished[done->index % MAX_AHEAD] = done;
    for (job *j; (j = g_steal_pointer(&s->finished[s->turn % MAX_AHEAD])); s->turn++) {
        ol_outputs_take(&s->outputs, &j->draft);
        ol_draft_clear(&j->draft);
        g_string_free(j->trace_key, TRUE);
        g_free(j);
        pthread_cond_broadcast(&s->turned);
    }
}

static void *work(void *context)
{
    suite *s = context;
    pthread_mutex_lock(&s->lock);
    while (s->next < s->files.n) {
        if (s->next - s->turn == MAX_AHEAD) {
            pthread_cond_wait(&s->turned, &s->lock);
            continue;
        }
        size_t index = s->next++, turn;
        pthread_mutex_unlock(&s->lock);
        job *done = perform(s, index);
        pthread_mutex_lock(&s->lock);
        turn = s->turn;
        retire(s, done);
        if (s->turn != turn)
            show_turn(s);
    }
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

static size_t count_workers(const suite *s)
{
    if (s->files.n == 1 || s->options->run.scheduler)
        return 1;
    size_t wanted = s->options->jobs ? s->options->jobs : g_get_num_processors();
    return MIN(MIN(wanted, s->files.n), MAX_AHEAD);
}

/* The calling thread is one of the workers, so one that cannot be started is not missed. */
static void visit_files(suite *s, void (*perform_file)(const ol_file_run *run))
{
    s->perform = perform_file;
    s->next = s->turn = 0;
    show_turn(s);
    GThread *others[MAX_AHEAD];
    size_t n_others = 0, n_workers = count_workers(s);
    while (n_others + 1 < n_workers && (others[n_others] = g_thread_try_new("run", work, s, NULL)))
        n_others++;
    work(s);
    while (n_others > 0)
        g_thread_join(others[--n_others]);
}

/* Only --update writes, and only within a scenario's folder, so this cannot be a failure. */
static void warn_of_orphans(const suite *s, ol_arena *arena, ol_paths operands)
{
    ol_paths orphans = ol_owners_find_orphans(s->owners, arena, operands);
    for (size_t i = 0; i < orphans.n; i++) {
        ol_outputs_complain(
            s->options,
            "%s: warning: no scenario owns this folder; delete it if its scenario is gone",
            orphans.items[i]);
    }
}

ol_verdict ol_suite_run(ol_paths operands, const ol_suite_options *options)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    suite s = {options, .lock = PTHREAD_MUTEX_INITIALIZER, .turned = PTHREAD_COND_INITIALIZER};
    ol_error err;
    if (!ol_discover_scenarios(arena, operands, &s.files, &err))
        return ol_outputs_complain(options, "%s", err.message);
    if (!ol_outputs_open(&s.outputs, options, s.files))
        return OL_INVALID;
    s.owners = ol_owners_new(arena, s.files, &options->goldens);

    /* Bad input anywhere must be known before the first golden is touched. */
    if (options->goldens.mode == OL_GOLDENS_UPDATE && s.files.n > 1)
        visit_files(&s, ol_file_run_check);
    if (ol_tally_total(&s.outputs.tally) > 0) {
        ol_outputs_close(&s.outputs);
        return ol_outputs_complain(options, "nothing was run or updated: mend the input first");
    }

    visit_files(&s, ol_file_run_all);
    ol_verdict verdict = ol_outputs_close(&s.outputs);
    if (options->filter && ol_tally_total(&s.outputs.tally) == 0)
        return ol_outputs_complain(options, "no scenario found with '%s' in its path or name",
                                   options->filter);
    warn_of_orphans(&s, arena, operands);
    return verdict;
}
