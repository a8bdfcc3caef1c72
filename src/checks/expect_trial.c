#include "checks/expect_trial.h"

#include "support/text.h"

bool ol_trial_fail(ol_trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(GString) summary = g_string_new(NULL);
    ol_text_append_visible(summary, ol_arena_vprintf(trial->arena, format, arguments));
    va_end(arguments);
    trial->summary = ol_arena_strdup(trial->arena, summary->str);
    return false;
}

void ol_trial_note(ol_trial *trial, const char *label, const char *format, ...)
{
    enum { LABEL_WIDTH = sizeof "expected: " - 1 };
    int used = 0;
    if (g_strcmp0(label, trial->label) != 0) {
        size_t start = trial->detail->len;
        g_string_append_printf(trial->detail, "%s:", label);
        used = (int)(trial->detail->len - start);
    }
    g_string_append_printf(trial->detail, "%*s", LABEL_WIDTH - used, "");
    trial->label = label;

    va_list arguments;
    va_start(arguments, format);
    ol_text_append_visible(trial->detail, ol_arena_vprintf(trial->arena, format, arguments));
    va_end(arguments);
    g_string_append_c(trial->detail, '\n');
}

void ol_trial_note_rest(ol_trial *trial, const char *label, size_t n_in_all)
{
    if (n_in_all > OL_MOST_LISTED)
        ol_trial_note(trial, label, "and %zu more", n_in_all - OL_MOST_LISTED);
}

const char *ol_trial_comparison(ol_trial *trial, ol_comparison comparison)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ol_comparison_write(text, comparison);
    return ol_arena_strdup(trial->arena, text->str);
}

const char *ol_trial_node(ol_trial *trial, const ol_node *node)
{
    enum { LONGEST = 200 };
    g_autoptr(GString) text = g_string_new(NULL);
    ol_node_write_line(text, node, LONGEST);
    return ol_arena_strdup(trial->arena, text->str);
}
