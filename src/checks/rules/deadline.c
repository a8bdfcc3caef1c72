#include "checks/rules/watch.h"

void ol_deadline_init(ol_deadline *deadline, ol_watch *watch, ol_rule_id rule,
                      void (*passed)(ol_deadline *deadline))
{
    *deadline = (ol_deadline){.next = watch->deadlines,
                              .watch = watch,
                              .rule = rule,
                              .span = watch->rules->within[rule],
                              .passed = passed};
    watch->deadlines = deadline;
}

ol_time ol_deadline_due(const ol_deadline *deadline)
{
    const ol_watch *watch = deadline->watch;
    if (!deadline->is_open || !watch->connected)
        return OL_NEVER;
    ol_time start = MAX(deadline->since, MAX(watch->fault_at, watch->mute_until));
    ol_time due = ol_time_after(ol_time_after(start, deadline->span), watch->held_back);
    return deadline->waits_for_retries ? MAX(due, watch->retries_until) : due;
}

static void fire(ol_timer *timer, void *world)
{
    ol_deadline *deadline = OL_OWNER(timer, ol_deadline, timer);
    ol_time due = ol_deadline_due(deadline);
    if (due <= ol_world_now(world)) {
        deadline->is_open = false;
        deadline->passed(deadline);
    } else if (due != OL_NEVER) {
        ol_timers_set(ol_world_timers(world), timer, due, fire);
    }
}

void ol_deadline_open(ol_deadline *deadline, ol_time since)
{
    const ol_rules *rules = deadline->watch->rules;
    if (rules->kinds[deadline->rule] == OL_RULE_OFF)
        return;
    deadline->is_open = true;
    deadline->since = since;
    ol_time due = ol_deadline_due(deadline);
    if (due < ol_timers_due(rules->timers, &deadline->timer))
        ol_timers_set(rules->timers, &deadline->timer, MAX(due, ol_world_now(rules->world)), fire);
}

static void follow_oldest(ol_debts *debts)
{
    const ol_debt *oldest = g_queue_peek_head(&debts->queue);
    if (oldest)
        ol_deadline_open(&debts->deadline, oldest->since);
    else
        debts->deadline.is_open = false;
}

static void collect(ol_deadline *deadline)
{
    ol_debts *debts = OL_OWNER(deadline, ol_debts, deadline);
    ol_debt *debt = g_queue_pop_head_link(&debts->queue)->data;
    debt->link.data = NULL;
    follow_oldest(debts);
    debts->overdue(deadline->watch, debt);
}

void ol_debts_init(ol_debts *debts, ol_watch *watch, ol_rule_id rule,
                   void (*overdue)(ol_watch *watch, const ol_debt *debt))
{
    *debts = (ol_debts){.by_key = ol_key_table(watch->arena), .overdue = overdue};
    ol_deadline_init(&debts->deadline, watch, rule, collect);
}

ol_debt *ol_debts_find(const ol_debts *debts, ol_key key)
{
    return g_hash_table_lookup(debts->by_key, OL_KEY(key));
}

ol_debt *ol_debts_add(ol_debts *debts, ol_key key, const char *subject)
{
    ol_watch *watch = debts->deadline.watch;
    ol_debts_settle(debts, ol_debts_find(debts, key));
    ol_debt *debt = debts->spare ? OL_OWNER(debts->spare, ol_debt, link) : NULL;
    if (debt)
        debts->spare = debt->link.next;
    else
        debt = OL_NEW(watch->arena, ol_debt);
    debt->link = (GList){.data = debt};
    debt->key = key;
    debt->since = ol_watch_now(watch);
    ol_copy_word(debt->subject, sizeof debt->subject, subject);
    g_hash_table_insert(debts->by_key, OL_KEY(key), debt);
    g_queue_push_tail_link(&debts->queue, &debt->link);
    if (debts->queue.length == 1)
        follow_oldest(debts);
    return debt;
}

static void recycle(ol_debts *debts, ol_debt *debt)
{
    if (debt->link.data)
        g_queue_unlink(&debts->queue, &debt->link);
    debt->link.next = debts->spare;
    debts->spare = &debt->link;
}

void ol_debts_settle(ol_debts *debts, ol_debt *debt)
{
    if (!debt)
        return;
    g_hash_table_remove(debts->by_key, OL_KEY(debt->key));
    recycle(debts, debt);
    follow_oldest(debts);
}

static gboolean forgive_one(G_GNUC_UNUSED gpointer key, gpointer debt, gpointer debts)
{
    recycle(debts, debt);
    return true;
}

void ol_debts_forgive(ol_debts *debts)
{
    g_hash_table_foreach_remove(debts->by_key, forgive_one, debts);
    debts->deadline.is_open = false;
}
