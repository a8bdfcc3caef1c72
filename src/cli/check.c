#include "cli/cli.h"

#include "engine/run.h"
#include "golden/discover.h"
#include "support/text.h"

#include <stdio.h>

static void print_problem(void *context, bool is_error, const char *message)
{
    size_t *n_errors = context;
    *n_errors += is_error;
    g_autoptr(GString) line = g_string_new(NULL);
    ol_text_append_visible(line, message);
    fprintf(stderr, "%s\n", line->str);
}

int ol_cli_check(int argc, char **argv)
{
    static const ol_usage usage = {
        .operands = "[PATH...]",
        .summary = "Reads scenario files, or those in folders (by default scenarios/), and lists\n"
                   "every error in them. Nothing is run.",
        .example = "offerlab check scenarios/web.yaml",
    };
    if (!ol_cli_parse(&usage, &argc, &argv))
        return OL_EXIT_BAD_INPUT;

    g_autoptr(ol_arena) arena = ol_arena_new();
    ol_paths operands = {(const char *const *)argv + 1, (size_t)argc - 1}, files;
    ol_error err;
    if (!ol_discover_scenarios(arena, operands, &files, &err))
        return ol_cli_refuse(&err);

    g_autoptr(ol_arena) scratch = ol_arena_new();
    size_t n_errors = 0, n_scenarios = 0, n_bad_files = 0;
    ol_reading reading = {scratch, &ol_engine_vocabulary, {print_problem, &n_errors}};
    for (size_t i = 0; i < files.n; i++) {
        ol_scenarios scenarios;
        n_bad_files += !ol_scenarios_read_file(&reading, files.items[i], &scenarios);
        n_scenarios += scenarios.n;
        ol_arena_reset(scratch);
    }
    if (n_bad_files) {
        fprintf(stderr, "%zu error%s in %zu of %zu file%s\n", n_errors, ol_plural(n_errors),
                n_bad_files, files.n, ol_plural(files.n));
        return OL_EXIT_BAD_INPUT;
    }
    printf("%zu scenario%s in %zu file%s, no errors\n", n_scenarios, ol_plural(n_scenarios),
           files.n, ol_plural(files.n));
    return OL_EXIT_OK;
}
