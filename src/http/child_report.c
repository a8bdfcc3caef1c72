/* What a failure's report says of a framework. */
#include "http/child_state.h"

#include "support/text.h"

bool ol_child_write_debts(const ol_child *child, GString *out)
{
    size_t offers = ol_debts_count(&child->conduct.debts, OL_DEBT_OFFER);
    size_t updates = ol_debts_count(&child->conduct.debts, OL_DEBT_UPDATE);
    if (offers > 0)
        g_string_append_printf(out, "%zu offer%s%s", offers, ol_plural(offers),
                               updates > 0 ? " and " : "");
    if (updates > 0)
        g_string_append_printf(out, "%zu update%s", updates, ol_plural(updates));
    return offers + updates > 0;
}

static void describe_errors(const ol_child *child, GString *out)
{
    const char *name = child->config.name;
    uint64_t n_refused = child->conduct.n_refused;
    if (n_refused > 0) {
        g_string_append_printf(out, "%s had %" G_GUINT64_FORMAT " request%s refused%s: ", name,
                               n_refused, ol_plural(n_refused), n_refused > 1 ? ", the last" : "");
        ol_text_append_visible(out, child->last_refusal);
        g_string_append_c(out, '\n');
    }
    if (child->last_error) {
        g_string_append_printf(out, "%s was last sent the error: ", name);
        ol_text_append_visible(out, child->last_error);
        g_string_append_c(out, '\n');
    }
}

static void describe_state(const ol_child *child, GString *out)
{
    const char *name = child->config.name;
    g_autoptr(GString) debts = g_string_new(NULL);
    if (!child->conduct.has_subscribed || ol_world_halted(child->world, NULL))
        return; /* The failure itself says the rest. */
    if (child->ending)
        g_string_append_printf(out, "%s is no longer running: it %s\n", name, child->ending);
    else if (ol_roster_was_dismissed(child->api.roster))
        g_string_append_printf(out, "%s has been torn down\n", name);
    else if (!ol_driver_is_subscribed(child->driver))
        g_string_append_printf(out, "%s lost its stream and has not subscribed again\n", name);
    else if (child->conduct.deaf)
        g_string_append_printf(out, "%s hangs: it has stopped reading its events\n", name);
    else if (ol_child_write_debts(child, debts))
        g_string_append_printf(out, "%s has left %s unanswered: it hangs, or ignores them\n", name,
                               debts->str);
}

void ol_child_describe(const ol_child *child, GString *out)
{
    if (!child->process && !child->ending && child->tail->len == 0)
        return; /* It could not be started. */
    describe_errors(child, out);
    describe_state(child, out);
    if (child->process)
        ol_process_poll(child->process);
    if (child->tail->len == 0) {
        g_string_append_printf(out, "%s printed nothing\n", child->config.name);
        return;
    }
    g_string_append_printf(out, "the last output of %s:\n", child->config.name);
    ol_tail_write(out, child->tail);
}
