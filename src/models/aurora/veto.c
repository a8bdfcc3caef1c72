#include "models/aurora/veto.h"

#include "support/text.h"
#include "support/units.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    ol_arena *arena;
    const ol_aurora_request *request;
    const ol_aurora_offer *offer;
    ol_aurora_vetoes vetoes;
} hearing;

const char *ol_aurora_veto_name(ol_aurora_veto_type type)
{
    static const char *const names[] = {
        [OL_VETO_NONE] = "NONE",
        [OL_VETO_DEDICATED] = "DEDICATED_CONSTRAINT_MISMATCH",
        [OL_VETO_MAINTENANCE] = "MAINTENANCE",
        [OL_VETO_CONSTRAINT] = "CONSTRAINT_MISMATCH",
        [OL_VETO_LIMIT] = "LIMIT_NOT_SATISFIED",
        [OL_VETO_RESOURCES] = "INSUFFICIENT_RESOURCES",
    };
    return names[type];
}

G_GNUC_PRINTF(3, 4)
static void object(hearing *h, ol_aurora_veto_type type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    h->vetoes.type = type;
    h->vetoes.messages[h->vetoes.n++] = ol_arena_vprintf(h->arena, format, arguments);
    va_end(arguments);
}

static void check_dedicated(hearing *h)
{
    const ol_aurora_config *config = h->request->config;
    if (!ol_aurora_host_is_dedicated(&h->offer->host))
        return;
    for (size_t i = 0; i < config->n_constraints; i++)
        if (strcmp(config->constraints[i].name, "dedicated") == 0)
            return;
    object(h, OL_VETO_DEDICATED, "the host is dedicated, and the job has no dedicated constraint");
}

static void check_maintenance(hearing *h)
{
    int64_t start = h->offer->unavailable_from_ms, now = h->request->now_ms;
    if (h->request->host_is_drained) {
        object(h, OL_VETO_MAINTENANCE, "an operator is draining the host");
    } else if (h->offer->has_unavailability && now > start - h->request->threshold_ms) {
        if (now < start)
            object(h, OL_VETO_MAINTENANCE, "the host's maintenance starts in %s",
                   ol_duration_text((start - now) * OL_MILLISECOND).text);
        else
            object(h, OL_VETO_MAINTENANCE, "the start of the host's maintenance has come");
    }
}

/* "has rack 'a', 'b'" */
static const char *what_host_has(hearing *h, const char *name)
{
    size_t n;
    const ol_aurora_label *labels = ol_aurora_host_find(&h->offer->host, name, &n);
    if (!labels)
        return ol_arena_printf(h->arena, "has no attribute '%s'", name);
    if (!labels[0].value)
        return ol_arena_printf(h->arena, "has %s as a set or ranges, which give no value", name);
    g_autoptr(GString) values = g_string_new(NULL);
    for (size_t i = 0; i < n; i++)
        g_string_append_printf(values, "%s'%s'", i > 0 ? ", " : "", labels[i].value);
    return ol_arena_printf(h->arena, "has %s %s", name, values->str);
}

static void object_to_mismatch(hearing *h, const ol_aurora_constraint *constraint)
{
    object(h, OL_VETO_CONSTRAINT, "the job wants %s '%s', and the host %s", constraint->name,
           constraint->text, what_host_has(h, constraint->name));
}

static void check_values(hearing *h)
{
    const ol_aurora_config *config = h->request->config;
    for (size_t i = 0; i < config->n_constraints && h->vetoes.n == 0; i++) {
        const ol_aurora_constraint *constraint = &config->constraints[i];
        if (constraint->is_limit)
            continue;
        bool found = false;
        for (char *const *value = constraint->values; *value && !found; value++)
            found = ol_aurora_host_has(&h->offer->host, constraint->name, *value);
        if (found == constraint->negated)
            object_to_mismatch(h, constraint);
    }
}

static void check_limit(hearing *h, const ol_aurora_constraint *constraint)
{
    size_t n;
    const ol_aurora_label *labels = ol_aurora_host_find(&h->offer->host, constraint->name, &n);
    if (!labels) {
        object_to_mismatch(h, constraint);
        return;
    }
    for (size_t i = 0; i < n && labels[i].value && h->vetoes.n == 0; i++) {
        int count = ol_aurora_spread_count(h->request->spread, &labels[i]);
        if (count >= constraint->limit)
            object(h, OL_VETO_LIMIT,
                   "the job has %d task%s on %s '%s', where its limit is %" PRId64, count,
                   ol_plural((guint64)count), labels[i].name, labels[i].value, constraint->limit);
    }
}

static void check_limits(hearing *h)
{
    const ol_aurora_config *config = h->request->config;
    for (size_t i = 0; i < config->n_constraints && h->vetoes.n == 0; i++)
        if (config->constraints[i].is_limit)
            check_limit(h, &config->constraints[i]);
}

static void check_resources(hearing *h)
{
    for (ol_aurora_resource kind = 0; kind < OL_AURORA_N_RESOURCES; kind++) {
        double overhead = h->request->overhead.of[kind];
        double wanted = h->request->config->amounts.of[kind] + overhead;
        double offered = h->offer->amounts.of[kind];
        if (wanted > offered)
            object(h, OL_VETO_RESOURCES, "needs %s %s%s, offered %s", ol_number_text(wanted).text,
                   ol_aurora_resource_names[kind], overhead > 0 ? " with its executor" : "",
                   ol_number_text(offered).text);
    }
}

ol_aurora_vetoes ol_aurora_veto(ol_arena *arena, const ol_aurora_request *request,
                                const ol_aurora_offer *offer)
{
    static void (*const checks[])(hearing *) = {check_dedicated, check_maintenance, check_values,
                                                check_limits, check_resources};
    hearing h = {.arena = arena, .request = request, .offer = offer};
    for (size_t i = 0; i < G_N_ELEMENTS(checks) && h.vetoes.n == 0; i++)
        checks[i](&h);
    return h.vetoes;
}
