/* Whether an accept has exactly the offers and tasks that `launched` lists, in any order. */
#include "checks/expect_trial.h"

#include "support/text.h"

#include <string.h>

#define NONE SIZE_MAX

/* Pairs patterns with items. Taking the first item that fits is not enough: [{cpus: 1}, {name: a}]
 * must leave task a to the second pattern. So a pattern that finds nothing free searches, breadth
 * first, for a chain of others that can each move to another item. */
typedef struct pairing {
    bool (*fits)(const struct pairing *p, size_t pattern, size_t item);
    const void *patterns;
    const ol_fact *accept;
    size_t n;                     /* Of each. */
    size_t *item_of, *pattern_of; /* NONE while unpaired. */
    size_t *wanted_by, *queue;    /* Room for one search. */
} pairing;

static bool pair_by_moving_others(pairing *p, size_t pattern)
{
    size_t *wanted_by = p->wanted_by, *queue = p->queue;
    for (size_t item = 0; item < p->n; item++)
        wanted_by[item] = NONE;
    queue[0] = pattern;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        for (size_t item = 0; item < p->n; item++) {
            if (wanted_by[item] != NONE || !p->fits(p, queue[head], item))
                continue;
            wanted_by[item] = queue[head];
            if (p->pattern_of[item] != NONE) {
                queue[tail++] = p->pattern_of[item];
                continue;
            }
            for (size_t given_up; item != NONE; item = given_up) {
                given_up = p->item_of[wanted_by[item]];
                p->item_of[wanted_by[item]] = item;
                p->pattern_of[item] = wanted_by[item];
            }
            return true;
        }
    }
    return false;
}

/* Returns the first pattern that is left without an item, or NONE. Lists written in the order of
 * the call, as long ones are, cost one try each. */
static size_t pair_up(ol_arena *arena, pairing *p)
{
    p->item_of = OL_NEW_ARRAY(arena, size_t, p->n);
    p->pattern_of = OL_NEW_ARRAY(arena, size_t, p->n);
    p->wanted_by = OL_NEW_ARRAY(arena, size_t, p->n);
    p->queue = OL_NEW_ARRAY(arena, size_t, p->n + 1);
    for (size_t i = 0; i < p->n; i++)
        p->item_of[i] = p->pattern_of[i] = p->fits(p, i, i) ? i : NONE;
    size_t first_left = NONE, n_left = 0;
    for (size_t i = 0; i < p->n && n_left < OL_MOST_LISTED; i++) {
        if (p->item_of[i] == NONE && !pair_by_moving_others(p, i) && n_left++ == 0)
            first_left = i;
    }
    return first_left;
}

static bool offer_fits(const pairing *p, size_t pattern, size_t item)
{
    return ol_pattern_fits(((const ol_pattern *)p->patterns)[pattern], p->accept->offers[item].id);
}

bool ol_accept_names_exactly(const ol_fact *accept, const ol_pattern *offers, size_t n_offers)
{
    g_autoptr(ol_arena) scratch = ol_arena_new();
    pairing p = {offer_fits, offers, accept, .n = n_offers};
    return n_offers == accept->n_offers && pair_up(scratch, &p) == NONE;
}

/* Counts the fields in which a task differs from a pattern. If `wanted` is not NULL, both texts
 * get those fields: "cpus 4 and mem 512". */
typedef struct {
    size_t n;
    GString *wanted, *found;
} differences;

static bool differ(differences *d, const char *field)
{
    if (d->wanted) {
        g_string_append_printf(d->wanted, "%s%s ", d->n ? " and " : "", field);
        g_string_append_printf(d->found, "%s%s ", d->n ? " and " : "", field);
    }
    d->n++;
    return d->wanted != NULL;
}

static void compare_text(differences *d, const char *field, ol_pattern wanted, const char *found)
{
    if (!ol_pattern_fits(wanted, found) && differ(d, field)) {
        g_string_append_printf(d->wanted, "'%s'", wanted.text);
        g_string_append_printf(d->found, found ? "'%s'" : "%s", found ? found : "unset");
    }
}

static void compare_number(differences *d, const char *field, ol_comparison wanted, double found)
{
    wanted.value = round(wanted.value * 1000) / 1000;
    if (!ol_comparison_holds(wanted, found) && differ(d, field)) {
        ol_comparison_write(d->wanted, wanted);
        g_string_append(d->found, isnan(found) ? "unset" : ol_number_text(found).text);
    }
}

static void compare_task(differences *d, const ol_task_pattern *wanted, const ol_task_fact *task)
{
    if (!ol_pattern_fits(wanted->id_or_name, task->id))
        compare_text(d, "name", wanted->id_or_name, task->name);
    compare_text(d, "id", wanted->id, task->id);
    compare_text(d, "name", wanted->name, task->name);
    for (size_t i = 0; i < OL_N_AMOUNTS; i++)
        compare_number(d, ol_amount_names[i], wanted->amounts[i], task->amounts[i]);

    /* Nobody who writes `ports: 31000` means a count. */
    bool is_that_port = wanted->n_ports.allowed == OL_EQUAL && task->n_ports == 1 &&
                        g_ascii_strtod(task->ports + 1, NULL) == wanted->n_ports.value;
    if (!is_that_port)
        compare_number(d, "a port count of", wanted->n_ports, task->n_ports);
    if (wanted->ports && strcmp(wanted->ports, task->ports) != 0 && differ(d, "ports")) {
        g_string_append(d->wanted, wanted->ports);
        g_string_append(d->found, task->ports);
    }
    compare_text(d, "executor", wanted->executor, task->executor);
    compare_text(d, "command", wanted->command, task->command);
}

static size_t count_differences(const pairing *p, size_t pattern, size_t item)
{
    differences d = {0};
    compare_task(&d, &((const ol_task_pattern *)p->patterns)[pattern], &p->accept->tasks[item]);
    return d.n;
}

static bool task_fits(const pairing *p, size_t pattern, size_t item)
{
    return count_differences(p, pattern, item) == 0;
}

static pairing task_pairing(const ol_fact *accept, const ol_expectation *e)
{
    return (pairing){task_fits, e->tasks, accept, .n = accept->n_tasks};
}

bool ol_accept_has_tasks(const ol_fact *accept, const ol_expectation *expectation)
{
    g_autoptr(ol_arena) scratch = ol_arena_new();
    pairing p = task_pairing(accept, expectation);
    return ol_comparison_holds(expectation->n_tasks, (double)accept->n_tasks) &&
           (!expectation->tasks || pair_up(scratch, &p) == NONE);
}

bool ol_explain_tasks(ol_trial *trial, const ol_expectation *expectation, const ol_fact *accept,
                      const char *where)
{
    if (!ol_comparison_holds(expectation->n_tasks, (double)accept->n_tasks))
        return ol_trial_fail(trial, "expected %s task%s on %s, but %zu %s launched",
                             ol_trial_comparison(trial, expectation->n_tasks),
                             ol_plural((guint64)expectation->n_tasks.value), where, accept->n_tasks,
                             accept->n_tasks == 1 ? "was" : "were");

    pairing p = task_pairing(accept, expectation);
    size_t pattern = pair_up(trial->arena, &p), nearest = 0, fewest = SIZE_MAX;
    for (size_t item = 0; item < p.n; item++) {
        size_t n = p.pattern_of[item] == NONE ? count_differences(&p, pattern, item) : SIZE_MAX;
        if (n < fewest) {
            fewest = n;
            nearest = item;
        }
    }
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    compare_task(&(differences){0, wanted, found}, &expectation->tasks[pattern],
                 &accept->tasks[nearest]);
    return ol_trial_fail(trial, "expected a task with %s on %s, but task %s has %s", wanted->str,
                         where, accept->tasks[nearest].id, found->str);
}
