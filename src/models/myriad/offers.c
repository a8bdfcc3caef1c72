/* Matching pending tasks to offers. */
#include "mesos/resources.h"
#include "models/chance.h"
#include "models/myriad/scheduler.h"
#include "models/task.h"

#include <inttypes.h>
#include <string.h>

static const double executor_cpus = 0.2;

/* An offer's resources in the order of use: those of the framework's role, then the rest. */
typedef struct {
    const ol_offer *offer;
    ol_resource_list all, rest;
    ol_pool *pool, *rest_pool;
    double cpus, mem;
} supply;

static supply supply_of(const ol_myriad *myriad, ol_arena *arena, const ol_offer *offer)
{
    const char *role = offer->allocation_info && offer->allocation_info->role
                           ? offer->allocation_info->role
                           : myriad->conf->role;
    ol_resource **items = OL_NEW_ARRAY(arena, ol_resource *, offer->n_resources);
    size_t n = 0, n_own = 0;
    for (int pass = 0; pass < 2; pass++) {
        n_own = n;
        for (size_t i = 0; i < offer->n_resources; i++) {
            bool is_own =
                strcmp(role, "*") != 0 && strcmp(ol_resource_role(offer->resources[i]), role) == 0;
            if (is_own == (pass == 0))
                items[n++] = offer->resources[i];
        }
    }
    supply s = {.offer = offer, .all = {n, items}, .rest = {n - n_own, items + n_own}};
    s.pool = ol_pool_new(arena, s.all, OL_POOL_EXACT);
    s.rest_pool = n_own > 0 ? ol_pool_new(arena, s.rest, OL_POOL_EXACT) : s.pool;
    s.cpus = ol_resources_sum(OL_RESOURCES(offer), "cpus");
    s.mem = ol_resources_sum(OL_RESOURCES(offer), "mem");
    return s;
}

static const char *shortfall(ol_arena *arena, const supply *s, double cpus, double mem,
                             const char *counting)
{
    if (cpus <= s->cpus && mem <= s->mem)
        return NULL;
    bool of_cpus = cpus > s->cpus;
    return ol_arena_printf(arena, "needs %s %s%s, offered %s",
                           ol_number_text(of_cpus ? cpus : mem).text, of_cpus ? "cpus" : "mem",
                           counting, ol_number_text(of_cpus ? s->cpus : s->mem).text);
}

static bool lists_ports(const ol_offer *offer)
{
    for (size_t i = 0; i < offer->n_resources; i++)
        if (strcmp(offer->resources[i]->name, "ports") == 0)
            return true;
    return false;
}

static const char *port_shortfall(ol_arena *arena, const supply *s, const ol_myriad_kind *kind)
{
    if (!lists_ports(s->offer))
        return "the offer has no ports";
    if (ol_pool_count_ports(s->pool) < kind->n_ports)
        return ol_arena_printf(arena, "needs %zu ports, offered %" PRIu64, kind->n_ports,
                               ol_pool_count_ports(s->pool));
    size_t n_from_rest = 0;
    for (size_t i = 0; i < kind->n_ports; i++) {
        uint64_t port = kind->ports[i];
        if (port != 0 && !ol_pool_holds_port(s->pool, port))
            return ol_arena_printf(arena, "needs port %" PRIu64, port);
        n_from_rest += port == 0 || ol_pool_holds_port(s->rest_pool, port);
    }
    if (ol_pool_count_ports(s->rest_pool) < n_from_rest)
        return "ports that are left open are never drawn from those of the framework's role";
    return NULL;
}

/* Why no task of this kind can take the offer, or NULL if one can. */
static const char *objection(const ol_myriad *myriad, ol_arena *arena, const supply *s,
                             const ol_myriad_kind *kind)
{
    const char *prefix = kind->family->prefix, *hostname = s->offer->hostname;
    const ol_myriad_host *host = ol_myriad_host_find(myriad, hostname);
    if (host && g_hash_table_lookup(host->n_by_prefix, prefix))
        return ol_arena_printf(arena, "%s already has a staging or active '%s' task", hostname,
                               prefix);
    if (cJSON_IsNull(kind->profile))
        return "the stored task has no profile";

    const char *lack = shortfall(arena, s, kind->cpus, kind->mem, "");
    if (lack || (lack = port_shortfall(arena, s, kind)))
        return lack;
    ol_like_outcome outcome =
        kind->like ? ol_like_match(kind->like, hostname, OL_ATTRIBUTES(s->offer)) : OL_LIKE_MATCH;
    if (outcome != OL_LIKE_MATCH)
        return ol_arena_printf(
            arena, "the constraint '%s LIKE %s' %s", kind->like->attribute, kind->like->regex,
            outcome == OL_LIKE_MISMATCH ? "does not match" : "is past the limit on backtracking");

    /* The pool's thousandths decide here, so that 4.2 and 0.2 fit in 4.4. */
    double cpus = ol_fixed_value(ol_fixed(kind->cpus + executor_cpus));
    double mem = ol_fixed_value(ol_fixed(kind->mem + myriad->conf->executor_mem));
    if (!kind->is_node_manager ||
        (ol_pool_holds(s->pool, "cpus", cpus) && ol_pool_holds(s->pool, "mem", mem)))
        return NULL;
    lack = shortfall(arena, s, cpus, mem, " with its executor");
    return lack ? lack : "its cpus or mem are revocable";
}

bool ol_myriad_kind_fits(const ol_myriad *myriad, const ol_myriad_kind *kind, const ol_offer *offer)
{
    /* What is free beside an elastic node manager is meant for YARN. */
    const ol_myriad_host *host = ol_myriad_host_find(myriad, offer->hostname);
    if (host && host->n_elastic > 0)
        return false;
    g_autoptr(ol_arena) arena = ol_arena_new();
    supply s = supply_of(myriad, arena, offer);
    return !objection(myriad, arena, &s, kind);
}

static ol_pieces take_scalars(const supply *s, double cpus, double mem)
{
    ol_pieces pieces = {0};
    ol_pool_take(s->pool, "cpus", cpus, &pieces);
    ol_pool_take(s->pool, "mem", mem, &pieces);
    return pieces;
}

static ol_resource_list take_for_task(ol_myriad *myriad, const supply *s,
                                      const ol_myriad_kind *kind)
{
    ol_pieces pieces = take_scalars(s, kind->cpus, kind->mem);
    uint64_t n_open = 0;
    for (size_t i = 0; i < kind->n_ports; i++) {
        if (kind->ports[i] == 0)
            n_open++;
        else
            ol_pool_take_port(s->pool, kind->ports[i], &pieces);
    }
    ol_chance_take_ports(myriad->chance, s->rest, n_open, s->pool, &pieces);
    return pieces.list;
}

static void launch(ol_myriad *myriad, ol_arena *arena, const supply *s, ol_myriad_task *task)
{
    const ol_offer *offer = s->offer;
    const ol_myriad_kind *kind = task->kind;
    ol_task_spec spec = {.id = task->id,
                         .name = task->id,
                         .agent = offer->agent_id->value,
                         .resources = take_for_task(myriad, s, kind)};
    if (kind->is_node_manager) {
        ol_executor_spec executor = {
            .id = ol_arena_printf(arena, "myriad_executor%s%s%s", offer->framework_id->value,
                                  offer->id->value, spec.agent),
            .name = "myriad_task",
            .command = "$YARN_HOME/bin/yarn nodemanager",
            .resources = take_scalars(s, executor_cpus, myriad->conf->executor_mem).list,
        };
        spec.name = ol_arena_printf(arena, "%s-%s", myriad->conf->name, task->id);
        spec.executor = ol_executor_build(arena, &executor);
    } else {
        spec.command = ol_arena_printf(arena, "$YARN_HOME/bin/yarn %s", kind->family->prefix);
    }
    ol_myriad_pack(&task->executor, spec.executor);
    if (spec.executor)
        ol_executor_exit_with_tasks(arena, spec.executor);
    ol_task_info *info = ol_task_build(arena, &spec);
    ol_driver_launch(myriad->driver, offer->id->value, &info, 1, OL_NO_FILTER);

    ol_myriad_task_place(myriad, task, offer->hostname, spec.agent);
    ol_myriad_task_move(myriad, task, OL_MYRIAD_STAGING);
}

/* Launches a task and is NULL, or says why none was. */
static const char *try_offer(ol_myriad *myriad, ol_arena *arena, const ol_offer *offer)
{
    enum { MOST_TOLD = 3 };
    if (!myriad->waiting.head)
        return myriad->store_was_unreadable
                   ? "no task is pending (Myriad cannot load a store without a framework id)"
                   : "no task is pending";

    supply s = supply_of(myriad, arena, offer);
    const char *reasons = "";
    guint n_tried = 0;
    for (GList *link = myriad->waiting.head; link; link = link->next) {
        const ol_myriad_kind *kind = link->data;
        const char *reason = objection(myriad, arena, &s, kind);
        if (!reason) {
            launch(myriad, arena, &s, kind->pending.head->data);
            return NULL;
        }
        if (n_tried++ < MOST_TOLD)
            reasons = ol_arena_printf(arena, "%s%s%s: %s", reasons, *reasons ? "; " : "",
                                      kind->family->profile, reason);
    }
    return n_tried <= MOST_TOLD
               ? reasons
               : ol_arena_printf(arena, "%s; and %u more", reasons, n_tried - MOST_TOLD);
}

static void answer(ol_myriad *myriad, ol_arena *arena, const ol_offer *offer)
{
    const char *reason = try_offer(myriad, arena, offer);
    if (!reason)
        return;
    ol_myriad_host *host = ol_myriad_host_find(myriad, offer->hostname);
    if (!host || host->n_elastic == 0) {
        ol_driver_decline(myriad->driver, offer->id->value, OL_NO_FILTER, "%s", reason);
        return;
    }
    ol_driver_note_reason(myriad->driver, offer->id->value, "kept for YARN's containers: %s",
                          reason);
    char *id = g_string_chunk_insert_const(myriad->names, offer->id->value);
    g_hash_table_insert(myriad->kept_offers, id, host);
    g_ptr_array_add(host->kept, id);
}

void ol_myriad_release_offers(ol_myriad *myriad, ol_myriad_host *host)
{
    for (guint i = 0; i < host->kept->len; i++) {
        const char *id = host->kept->pdata[i];
        if (g_hash_table_lookup(myriad->kept_offers, id) != host)
            continue;
        g_hash_table_remove(myriad->kept_offers, id);
        ol_driver_decline(myriad->driver, id, OL_NO_FILTER,
                          "the node manager that it was kept for is no longer active");
    }
    g_ptr_array_set_size(host->kept, 0);
}

static bool holds_reserved(const ol_offer *offer)
{
    for (size_t i = 0; i < offer->n_resources; i++)
        if (strcmp(ol_resource_role(offer->resources[i]), "*") != 0)
            return true;
    return false;
}

void ol_myriad_answer_offers(ol_myriad *myriad, ol_offer *const *offers, size_t n_offers)
{
    for (size_t i = 0; i < n_offers; i++)
        ol_myriad_note_offer(myriad, offers[i]);

    g_autoptr(ol_arena) arena = ol_arena_new();
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < n_offers; i++) {
            if (holds_reserved(offers[i]) == (pass == 0))
                answer(myriad, arena, offers[i]);
            ol_arena_reset(arena);
        }
    }
}
