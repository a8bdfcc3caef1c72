/* A master on a bench: calls go in as JSON, and events come out as a line of text.
 *
 * In that JSON, ' stands for ", @x for {"value": "x"} and <cpus:1> for that resource. */
#ifndef OL_TESTS_RIG_H
#define OL_TESTS_RIG_H

#include "harness/test.h"
#include "master/inspect.h"

#define SMALL "cpus:4;mem:4096"
#define CAN(name) "{'type':'" #name "'}"
#define PARTITION_AWARE "'capabilities':[" CAN(PARTITION_AWARE) "]"
#define ROLES(list) "'capabilities':[" CAN(MULTI_ROLE) "],'roles':[" list "]"
#define DURABLE "'failover_timeout':3600"

/* `fields` completes a TaskInfo on agent a1. */
#define TASK_WITH(id, fields) "{'name':'" id "','task_id':@" id ",'agent_id':@a1," fields "}"
#define COMMAND "'command':{'value':'run'}"
#define TASK_OF(id, resources) TASK_WITH(id, COMMAND ",'resources':[" resources "]")
#define TASK(id) TASK_OF(id, "<cpus:1>")
#define EXECUTOR(id, fields) "{'executor_id':@" id ",'resources':[<cpus:0.5>]," fields "}"
#define TASK_UNDER(id, executor) TASK_WITH(id, "'resources':[<cpus:1>],'executor':" executor)
#define LAUNCH(tasks) "{'type':'LAUNCH','launch':{'task_infos':[" tasks "]}}"
#define GROUP_EXECUTOR                                                                             \
    "{'executor_id':@e1,'type':'DEFAULT','framework_id':@f1,"                                      \
    "'resources':[<cpus:0.5>,<mem:32>,<disk:1>]}"
#define GROUP_UNDER(executor, tasks)                                                               \
    "{'type':'LAUNCH_GROUP','launch_group':{'executor':" executor ",'task_group':{'tasks':[" tasks \
    "]}}}"
#define GROUP(tasks) GROUP_UNDER(GROUP_EXECUTOR, tasks)

typedef struct {
    ol_arena *arena;
    ol_master *master;
    bool acknowledges; /* At first it does. */
    bool hides_offers;
    GString *heard, *refusals;
    GPtrArray *framework_ids; /* By stream. */
    ol_event *last;           /* A copy of the latest event. */
    ol_error err;
} rig;

#define CONFIG(...) ((ol_master_config){.flags = OL_MASTER_FLAGS_DEFAULT, __VA_ARGS__})

rig *rig_configured(ol_arena *arena, ol_master_config config);

/* With one agent, a1, and one framework on stream 1 whose first offer, o1, has been heard. */
rig *rig_started(ol_arena *arena, ol_master_config config, const char *resources, const char *info);
rig *rig_new(ol_arena *arena, const char *resources, const char *info);

void *rig_parse(rig *r, const ProtobufCMessageDescriptor *type, const char *json);
void rig_add_agent(rig *r, const char *id, const char *resources, const char *attributes);

/* `info` and `options` are fields of the FrameworkInfo and the Subscribe; `id` may be NULL. */
ol_stream rig_subscribe_as(rig *r, const char *id, const char *info, const char *options);
ol_stream rig_subscribe(rig *r, const char *info);

/* Each settles before it returns. `payload` may be NULL. */
ol_reply rig_call(rig *r, ol_stream stream, const char *type, const char *payload);
void rig_accept(rig *r, ol_stream stream, const char *offer, const char *operations, double refuse);
void rig_decline(rig *r, ol_stream stream, const char *offer, double refuse);
void rig_advance(rig *r, double seconds);

/* What has been heard since the last time, once all has settled. Events are parted by " | ", and
 * one for another stream than the first has its number before it. */
const char *rig_heard(rig *r);
#define assert_heard(r, text) assert_string_equal(rig_heard(r), text)

/* The value at a dotted path, as JSON; "" if there is none. */
const char *rig_json_at(rig *r, cJSON *json, const char *path);
#define assert_snapshot(r, path, text)                                                             \
    assert_string_equal(rig_json_at(r, ol_master_snapshot((r)->master), path), text)

#endif
