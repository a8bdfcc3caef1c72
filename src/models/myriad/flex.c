/* Flexing up and down: what Myriad's REST interface does. */
#include "mesos/offer.h"
#include "models/chance.h"
#include "models/myriad/scheduler.h"

#include <string.h>

/* The latest offer from an agent, without its resources. */
typedef struct {
    GBytes *offer;
    uint64_t offered_at;
} agent;

void ol_myriad_note_agent(ol_myriad *myriad, const char *agent_id)
{
    if (!g_hash_table_contains(myriad->agent_by_id, agent_id))
        g_hash_table_insert(myriad->agent_by_id, (void *)agent_id, g_new0(agent, 1));
}

void ol_myriad_note_offer(ol_myriad *myriad, const ol_offer *offer)
{
    myriad->n_offers++;
    agent *known = g_hash_table_lookup(myriad->agent_by_id, offer->agent_id->value);
    if (!known)
        return;
    ol_offer bare = *offer;
    bare.n_resources = 0;
    ol_myriad_pack(&known->offer, offer->n_attributes > 0 ? &bare : NULL);
    known->offered_at = myriad->n_offers;
}

void ol_myriad_agent_free(void *known)
{
    g_bytes_unref(((agent *)known)->offer);
    g_free(known);
}

static const char *prefix_of(const ol_myriad *myriad, const char *name)
{
    return g_hash_table_contains(myriad->conf->service_by_name, name) ? name
                                                                      : OL_MYRIAD_NODE_MANAGER;
}

uint64_t ol_myriad_family_size(const ol_myriad_family *family)
{
    uint64_t count = 0;
    for (size_t set = 0; family && set < G_N_ELEMENTS(family->members); set++)
        count += family->members[set].length;
    return count;
}

static bool within_max_instances(const ol_myriad *myriad, const char *name, uint32_t count,
                                 ol_error *err)
{
    const ol_myriad_process *service = g_hash_table_lookup(myriad->conf->service_by_name, name);
    uint64_t present = ol_myriad_family_size(ol_myriad_family_find(myriad, name, name));
    return !service || service->max_instances == 0 ||
           present + count <= (uint64_t)service->max_instances ||
           ol_fail(err, "Myriad refuses %u more of '%s': it has %u, and maxInstances is %u", count,
                   name, (unsigned)present, (unsigned)service->max_instances);
}

static cJSON *like_to_json(const ol_like *like)
{
    if (!like)
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "attribute", like->attribute);
    cJSON_AddStringToObject(json, "regex", like->regex);
    return json;
}

bool ol_myriad_flex_up(ol_myriad *myriad, const char *name, uint32_t count, const ol_like *like,
                       ol_error *err)
{
    if (!within_max_instances(myriad, name, count, err) ||
        !ol_room_for_tasks(myriad->tasks.length, count, err))
        return false;
    g_autoptr(ol_arena) arena = ol_arena_new();
    ol_myriad_kind *kind =
        ol_myriad_kind_for(myriad, prefix_of(myriad, name),
                           ol_json_adopt(arena, ol_myriad_configured_profile(myriad->conf, name)),
                           ol_json_adopt(arena, like_to_json(like)), err);
    while (kind && count > 0) {
        ol_arena_reset(arena);
        const char *id = ol_arena_printf(arena, "%s%s", kind->family->stem,
                                         ol_chance_uuid(myriad->chance, arena));
        /* A file that was stored under the same seed may hold the id already. */
        if (g_hash_table_contains(myriad->task_by_id, id))
            continue;
        ol_myriad_task_move(myriad, ol_myriad_task_add(myriad, id, kind), OL_MYRIAD_PENDING);
        count--;
    }
    return kind != NULL;
}

static bool has_node_managers(const ol_myriad *myriad)
{
    for (guint i = 0; i < myriad->families->len; i++) {
        const ol_myriad_family *family = myriad->families->pdata[i];
        if (strcmp(family->prefix, OL_MYRIAD_NODE_MANAGER) == 0 &&
            ol_myriad_family_size(family) > 0)
            return true;
    }
    return false;
}

bool ol_myriad_flex_up_configured(ol_myriad *myriad, ol_error *err)
{
    const ol_myriad_conf *conf = myriad->conf;
    for (guint i = 0, n = has_node_managers(myriad) ? 0 : conf->profiles->len; i < n; i++) {
        const ol_myriad_profile *profile = conf->profiles->pdata[i];
        if (profile->at_start > 0 &&
            !ol_myriad_flex_up(myriad, profile->name, (uint32_t)profile->at_start, NULL, err))
            return false;
    }
    for (guint i = 0; i < conf->services->len; i++) {
        const ol_myriad_process *service = conf->services->pdata[i];
        uint32_t count = (uint32_t)MAX(service->max_instances, 1);
        if (within_max_instances(myriad, service->name, count, err) &&
            !ol_myriad_flex_up(myriad, service->name, count, NULL, err))
            return false;
    }
    return true;
}

static bool qualifies(const ol_myriad *myriad, const ol_myriad_task *task, const ol_like *like)
{
    if (!like || ol_like_equal(like, task->kind->like))
        return true;
    g_autoptr(ol_arena) arena = ol_arena_new();
    const agent *known =
        task->agent_id ? g_hash_table_lookup(myriad->agent_by_id, task->agent_id) : NULL;
    const ol_offer *offer =
        known && known->offered_at > task->launched_at
            ? ol_myriad_unpack(arena, &mesos__v1__offer__descriptor, known->offer)
            : NULL;
    ol_attribute_list attributes = offer ? OL_ATTRIBUTES(offer) : (ol_attribute_list){0};
    return ol_like_match(like, task->hostname, attributes) == OL_LIKE_MATCH;
}

/* Without YARN no active node manager is busier than another, so the newest go first. */
void ol_myriad_flex_down(ol_myriad *myriad, const char *name, uint32_t count, const ol_like *like)
{
    ol_myriad_family *family = ol_myriad_family_find(myriad, prefix_of(myriad, name), name);
    for (size_t set = 0; family && set < G_N_ELEMENTS(family->members); set++) {
        for (GList *link = family->members[set].tail, *older; link && count > 0; link = older) {
            older = link->prev;
            if (qualifies(myriad, link->data, like)) {
                ol_myriad_task_move(myriad, link->data, OL_MYRIAD_KILLABLE);
                count--;
            }
        }
    }
}

void ol_myriad_flex_down_pending(ol_myriad *myriad)
{
    while (myriad->waiting.head) {
        const ol_myriad_kind *kind = myriad->waiting.head->data;
        ol_myriad_task_move(myriad, kind->pending.head->data, OL_MYRIAD_KILLABLE);
    }
}
