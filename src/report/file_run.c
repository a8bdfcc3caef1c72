#include "report/file_run.h"

#include "golden/transcript.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const ol_file_run *run;
    ol_arena *arena;
    const char *label;
    ol_scenarios scenarios;
    const ol_golden_place *places;
    GArray *findings; /* Not yet reported. */
    ol_source source;
    bool all_held; /* Every scenario so far was run and passed its checks. */
} file;

static bool is_stdin(const file *f)
{
    return strcmp(f->run->path, "-") == 0;
}

/* Takes "file:line:column: " back off a message, for the reports that want it apart. */
static const char *split_position(const file *f, const char *message, ol_position *at)
{
    *at = (ol_position){0};
    size_t length = strlen(f->label);
    if (strncmp(message, f->label, length) != 0 || message[length] != ':')
        return message;
    const char *rest = message + length + 1;
    int n_read = 0;
    at->file = f->label;
    if (sscanf(rest, "%" SCNu32 ":%" SCNu32 ": %n", &at->line, &at->column, &n_read) < 2 || !n_read)
        *at = (ol_position){f->label, 0, 0};
    return rest + (n_read ? n_read : *rest == ' ');
}

static void add_problem(void *context, bool is_error, const char *message)
{
    file *f = context;
    ol_finding finding = {.severity = is_error ? OL_BAD_INPUT : OL_ADVICE};
    message = split_position(f, message, &finding.at);
    if (!is_error && g_str_has_prefix(message, "warning: "))
        message += strlen("warning: ");
    finding.summary = ol_arena_strdup(f->arena, message);
    g_array_append_val(f->findings, finding);
}

static void report(file *f, ol_outcome *outcome)
{
    outcome->path = f->label;
    outcome->source = &f->source;
    outcome->result.findings = (const ol_finding *)(void *)f->findings->data;
    outcome->result.n_findings = f->findings->len;
    f->run->report(f->run->context, outcome);
    g_array_set_size(f->findings, 0);
}

static bool is_wanted(const file *f, const char *name)
{
    const char *filter = f->run->options->filter;
    return !filter || strstr(f->label, filter) || (name && strstr(name, filter));
}

static bool load(file *f, ol_arena *arena, const ol_file_run *run)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(ol_finding));
    *f = (file){.run = run,
                .arena = arena,
                .label = ol_file_label(run->path),
                .findings = ol_arena_adopt(arena, findings, (GDestroyNotify)g_array_unref),
                .source.arena = arena,
                .all_held = true};
    ol_vocabulary *vocabulary = ol_arena_copy(arena, &ol_engine_vocabulary, 1, sizeof *vocabulary);
    vocabulary->own_scheduler = run->options->run.scheduler != NULL;

    ol_error err;
    if (is_stdin(f) && run->options->goldens.mode == OL_GOLDENS_UPDATE) {
        add_problem(f, true, "<stdin>: only a scenario in a file has goldens to update");
    } else if (ol_scenarios_read_file(&(ol_reading){arena, vocabulary, {add_problem, f}}, run->path,
                                      &f->scenarios)) {
        if ((f->places = ol_owners_assign(run->owners, arena, run->index, f->scenarios, &err)))
            return true;
        add_problem(f, true, err.message);
    }
    report(f, &(ol_outcome){.result.verdict = OL_INVALID, .n_problems = findings->len});
    return false;
}

static void append_argument(GString *command, const char *before, const char *argument)
{
    const char *end = argument;
    while (g_ascii_isalnum(*end) || (*end && strchr("-_./+@", *end)))
        end++;
    g_autofree char *quoted = *end ? g_shell_quote(argument) : g_strdup(argument);
    g_string_append_printf(command, "%s %s%s", before, *argument == '-' ? "./" : "", quoted);
}

static const char *how_to_accept(const file *f, ol_arena *arena)
{
    const ol_suite_options *options = f->run->options;
    if (options->goldens.how_to_accept)
        return options->goldens.how_to_accept;
    g_autoptr(GString) command = g_string_new("offerlab run --update");
    if (options->goldens.root)
        append_argument(command, " --golden", options->goldens.root);
    if (options->run.budget)
        g_string_append_printf(command, " --budget %" PRIu64, options->run.budget);
    append_argument(command, "", f->run->path);
    return ol_arena_strdup(arena, command->str);
}

static bool sweep(const file *f, ol_golden_store *store)
{
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < f->scenarios.n; i++)
        g_hash_table_add(kept, (char *)f->places[i].relative);
    return ol_golden_sweep(store, ol_owners_place(f->run->owners, f->run->index), kept,
                           f->scenarios.items->at);
}

static void check_goldens(file *f, ol_arena *arena, size_t index, const GString *transcript,
                          ol_outcome *outcome)
{
    const ol_suite_options *options = f->run->options;
    const ol_scenario *scenario = &f->scenarios.items[index];
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(ol_golden_change));
    ol_golden_store store = {arena, &options->goldens, options->html != NULL, .changes = changes,
                             .error_at.file = f->label};
    bool ok = ol_golden_check(&store, f->places[index], scenario, &outcome->result, transcript);
    if (ok && f->all_held && index + 1 == f->scenarios.n && (index > 0 || store.saw_subfolders))
        ok = sweep(f, &store);

    outcome->changes = ol_arena_copy(arena, changes->data, changes->len, sizeof(ol_golden_change));
    outcome->n_changes = changes->len;
    if (changes->len && options->goldens.mode != OL_GOLDENS_UPDATE) {
        outcome->how_to_accept = how_to_accept(f, arena);
        outcome->result.verdict = OL_FAILED;
    }
    if (!ok) {
        ol_finding finding = {OL_BAD_INPUT, .at = store.error_at,
                              .summary = ol_arena_strdup(arena, store.error.message)};
        g_array_append_val(f->findings, finding);
        outcome->result.verdict = OL_INVALID;
        f->all_held = false;
    }
}

static void run_scenario(file *f, size_t index)
{
    const ol_file_run *run = f->run;
    const ol_scenario *scenario = &f->scenarios.items[index];
    bool has_goldens =
        scenario->has_goldens && run->options->goldens.mode != OL_GOLDENS_IGNORE && !is_stdin(f);
    g_autoptr(ol_arena) arena = ol_arena_new();
    g_autoptr(ol_timeline) timeline = run->options->html ? ol_timeline_new() : NULL;
    g_autoptr(ol_transcript) transcript = has_goldens && scenario->has_transcript
                                              ? ol_transcript_new(scenario->n_schedulers > 1)
                                              : NULL;
    ol_trace_reader readers[3];
    ol_run_options options = run->options->run;
    options.readers = readers;
    options.n_readers = 0;
    if (transcript)
        readers[options.n_readers++] = ol_transcript_reader(transcript);
    if (timeline)
        readers[options.n_readers++] = ol_timeline_reader(timeline);
    if (run->read)
        readers[options.n_readers++] = (ol_trace_reader){run->read, run->context};
    if (run->begin)
        run->begin(run->context, f->places[index].relative, f->scenarios.n > 1);

    ol_outcome outcome = {.name = scenario->name,
                          .result = ol_run_scenario(arena, scenario, &options),
                          .n_problems = f->findings->len,
                          .timeline = timeline};
    g_array_append_vals(f->findings, outcome.result.findings, (guint)outcome.result.n_findings);
    f->all_held = f->all_held && outcome.result.verdict == OL_PASSED;
    if (has_goldens)
        check_goldens(f, arena, index, transcript ? ol_transcript_finish(transcript) : NULL,
                      &outcome);
    report(f, &outcome);
}

void ol_file_run_all(const ol_file_run *run)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    file f;
    if (!load(&f, arena, run))
        return;
    for (size_t i = 0; i < f.scenarios.n; i++) {
        if (is_wanted(&f, f.scenarios.items[i].name))
            run_scenario(&f, i);
        else
            f.all_held = false;
    }
}

void ol_file_run_check(const ol_file_run *run)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    file f;
    load(&f, arena, run);
}
