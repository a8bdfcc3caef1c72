/* GitHub Actions' workflow commands, which put each failure on its line of a pull request. */
#include "report/findings.h"
#include "report/outcome.h"
#include "support/text.h"

#include <string.h>

static void write_escaped(GString *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            g_string_append_printf(out, "%%%02X", (unsigned)*text);
        else
            g_string_append_c(out, *text);
    }
}

static void write_property(GString *out, const char *name, const char *value)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    ol_text_append_visible(visible, value);
    write_escaped(g_string_append(out, name), visible->str, "%:,");
}

/* `message` is visible text in whole lines. */
static void annotate(GString *out, const ol_outcome *outcome, ol_severity severity, ol_position at,
                     GString *message)
{
    g_string_append(out, severity == OL_ADVICE ? "::warning " : "::error ");
    write_property(out, "file=", at.file ? at.file : outcome->path);
    if (at.line)
        g_string_append_printf(out, ",line=%u,col=%u", at.line, at.column);
    write_property(out, ",title=", outcome->name ? outcome->name : outcome->path);
    g_string_truncate(message, message->len - 1);
    write_escaped(g_string_append(out, "::"), message->str, "%\n");
    g_string_append_c(out, '\n');
    g_string_truncate(message, 0);
}

void ol_github_write_outcome(GString *out, const ol_outcome *outcome)
{
    g_autoptr(GString) message = g_string_new(NULL);
    for (size_t i = 0; i < outcome->result.n_findings; i++) {
        const ol_finding *finding = &outcome->result.findings[i];
        g_autofree char *headline = ol_finding_headline(finding);
        ol_text_append_visible(message, headline);
        ol_pen_write_lines((ol_pen){g_string_append_c(message, '\n'), "", false}, finding->detail,
                           NULL);
        annotate(out, outcome, finding->severity, finding->at, message);
    }
    for (size_t i = 0; outcome->how_to_accept && i < outcome->n_changes; i++) {
        ol_text_write_change(message, outcome, &outcome->changes[i], false);
        ol_text_append_visible(g_string_append(message, "To accept: "), outcome->how_to_accept);
        annotate(out, outcome, OL_FAILURE, outcome->changes[i].at,
                 g_string_append_c(message, '\n'));
    }
}
