/* The state that the parts of the Myriad model share. */
#ifndef OL_MODELS_MYRIAD_SCHEDULER_H
#define OL_MODELS_MYRIAD_SCHEDULER_H

#include "driver/driver.h"
#include "models/bookkeeping.h"
#include "models/myriad/conf.h"
#include "models/myriad/like.h"

#define OL_MYRIAD_NODE_MANAGER "nm"

/* In the order of the stored file. Only a loaded file leaves a task lost, or in no set. */
typedef enum {
    OL_MYRIAD_PENDING,
    OL_MYRIAD_STAGING,
    OL_MYRIAD_ACTIVE,
    OL_MYRIAD_LOST,
    OL_MYRIAD_KILLABLE,
    OL_MYRIAD_NO_SET,
} ol_myriad_set;

/* The tasks of one prefix and profile name, whose ids start alike. */
typedef struct {
    const char *stem; /* "nm.medium." */
    const char *prefix, *profile;
    GPtrArray *kinds;
    GQueue members[OL_MYRIAD_LOST]; /* Pending, staging and active. */
    uint32_t n_strangers;           /* Members from a file, whose ids lack the stem. */
} ol_myriad_family;

/* The tasks of a family that also agree in their whole profile and their constraint, so that an
 * offer suits all of them or none. */
typedef struct {
    ol_myriad_family *family;
    const cJSON *profile, *constraint; /* As 0.4 stores them; either may be JSON's null. */
    const ol_like *like;               /* May be NULL. */
    bool is_node_manager;
    bool is_elastic; /* A node manager that hands YARN nothing at first. */
    double cpus, mem;
    const uint64_t *ports; /* 0 for any. */
    size_t n_ports;
    GQueue pending;
    uint32_t n_placed; /* Staging or active. */
    GList in_waiting;
} ol_myriad_kind;

typedef struct {
    char *id;
    ol_myriad_kind *kind; /* NULL for an id that a file lists in a set, but has no record of. */
    ol_myriad_set set;
    const char *hostname, *agent_id;
    GBytes *status, *executor; /* Packed; NULL for none. */
    uint64_t launched_at;      /* The count of offers at its launch. */
    GList in_tasks, in_set, in_kind;
} ol_myriad_task;

typedef struct {
    ol_arena *arena;
    ol_driver *driver;
    const ol_myriad_conf *conf;
    GRand *chance;

    /* Stored */
    const char *framework_id;
    GQueue tasks;

    /* Rebuilt from that */
    GStringChunk *names;
    GHashTable *task_by_id, *kind_by_json, *family_by_stem, *host_by_name;
    GPtrArray *families;
    GQueue waiting; /* The kinds that have pending tasks. */
    GQueue killable;

    /* Forgotten at a restart */
    GHashTable *agent_by_id, *kept_offers;
    uint64_t n_offers;
    ol_time started, next_kills, next_round;
    int n_rounds;
    bool store_was_unreadable, aborted;
} ol_myriad;

/* Who is staging or active on one host. */
typedef struct {
    GHashTable *n_by_prefix;
    uint32_t n_elastic; /* Active ones only. */
    GPtrArray *kept;    /* Ids of the offers that are kept for YARN's containers. */
} ol_myriad_host;

/* kinds.c */

/* These make a profile as 0.4 stores it, which the caller owns. `capacity` is taken over. */
cJSON *ol_myriad_node_manager_profile(const ol_myriad_conf *conf, cJSON *capacity);
cJSON *ol_myriad_configured_profile(const ol_myriad_conf *conf, const char *name);

/* Borrows its arguments. NULL if the constraint is bad. */
ol_myriad_kind *ol_myriad_kind_for(ol_myriad *myriad, const char *prefix, const cJSON *profile,
                                   const cJSON *constraint, ol_error *err);

/* NULL if no task of it has been seen. */
ol_myriad_family *ol_myriad_family_find(const ol_myriad *myriad, const char *prefix,
                                        const char *profile);

/* tasks.c */

/* It starts in no set, with hostname "". */
ol_myriad_task *ol_myriad_task_add(ol_myriad *myriad, const char *id, ol_myriad_kind *kind);
void ol_myriad_task_move(ol_myriad *myriad, ol_myriad_task *task, ol_myriad_set set);
void ol_myriad_task_remove(ol_myriad *myriad, ol_myriad_task *task);
void ol_myriad_task_free(void *any);

/* For a task that is neither staging nor active. `agent_id` may be NULL. */
void ol_myriad_task_place(ol_myriad *myriad, ol_myriad_task *task, const char *hostname,
                          const char *agent_id);

/* Replaces `*packed`; `message` may be NULL. */
void ol_myriad_pack(GBytes **packed, const void *message);
/* NULL gives NULL. */
void *ol_myriad_unpack(ol_arena *arena, const ProtobufCMessageDescriptor *type, GBytes *packed);

/* NULL if no task has been there. */
ol_myriad_host *ol_myriad_host_find(const ol_myriad *myriad, const char *hostname);

void ol_myriad_update(ol_myriad *myriad, const ol_task_status *status);

/* flex.c */

/* Those that are pending, staging or active. `family` may be NULL. */
uint64_t ol_myriad_family_size(const ol_myriad_family *family);

/* `name` is that of a configured profile or service, and `like` may be NULL. */
bool ol_myriad_flex_up(ol_myriad *myriad, const char *name, uint32_t count, const ol_like *like,
                       ol_error *err);
void ol_myriad_flex_down(ol_myriad *myriad, const char *name, uint32_t count, const ol_like *like);
void ol_myriad_flex_down_pending(ol_myriad *myriad);
bool ol_myriad_flex_up_configured(ol_myriad *myriad, ol_error *err);

/* Remembers the attributes of an agent that has had a task, for a flex down by constraint. */
void ol_myriad_note_agent(ol_myriad *myriad, const char *agent_id);
void ol_myriad_note_offer(ol_myriad *myriad, const ol_offer *offer);
void ol_myriad_agent_free(void *known);

/* offers.c */

void ol_myriad_answer_offers(ol_myriad *myriad, ol_offer *const *offers, size_t n_offers);
bool ol_myriad_kind_fits(const ol_myriad *myriad, const ol_myriad_kind *kind,
                         const ol_offer *offer);

/* Declines what was kept for a host that no longer has an elastic node manager. */
void ol_myriad_release_offers(ol_myriad *myriad, ol_myriad_host *host);

/* store.c */

cJSON *ol_myriad_describe(const ol_myriad *myriad);
bool ol_myriad_store(const ol_myriad *myriad, ol_arena *arena, const char *format, ol_bytes *bytes,
                     ol_error *err);
bool ol_myriad_restore(ol_myriad *myriad, ol_bytes stored, const char *format, ol_error *err);

#endif
