/* What survives a restart, as JSON. Aurora's replicated log holds the same facts. */
#include "models/aurora/reader.h"
#include "models/aurora/scheduler.h"

#include <string.h>

static const char *const mode_names[] = {"NONE", "SCHEDULED", "DRAINING", "DRAINED", NULL};

static cJSON *task_to_json(const ol_aurora_task *task)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "id", task->id);
    cJSON_AddItemToObject(json, "instance", ol_json_integer(task->instance));
    cJSON_AddStringToObject(json, "status", ol_aurora_status_names[task->status]);
    cJSON_AddItemToObject(json, "since_ns", ol_json_integer(task->since));
    if (task->throttle > 0)
        cJSON_AddItemToObject(json, "throttle_ns", ol_json_integer(task->throttle));
    cJSON_AddItemToObject(json, "failures", ol_json_integer(task->failures));
    cJSON_AddItemToObject(json, "flaps", ol_json_integer(task->flaps));
    if (task->host)
        cJSON_AddItemToObject(json, "host", ol_aurora_host_to_json(task->host));
    return json;
}

static gboolean add_mode(void *hostname, void *mode, void *json)
{
    cJSON_AddStringToObject(json, hostname, mode_names[GPOINTER_TO_INT(mode)]);
    return false;
}

cJSON *ol_aurora_to_json(ol_aurora *aurora)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "framework_id",
                          aurora->framework_id ? cJSON_CreateString(aurora->framework_id)
                                               : cJSON_CreateNull());
    cJSON *jobs = cJSON_AddArrayToObject(json, "jobs");
    g_autoptr(GHashTable) tasks_by_group = g_hash_table_new(NULL, NULL);
    for (GList *link = aurora->tasks.head; link; link = link->next) {
        const ol_aurora_task *task = link->data;
        cJSON *tasks = g_hash_table_lookup(tasks_by_group, task->group);
        if (!tasks) {
            cJSON *job = cJSON_CreateObject();
            cJSON_AddItemToArray(jobs, job);
            cJSON_AddItemToObject(job, "config", ol_aurora_config_to_json(&task->group->config));
            tasks = cJSON_AddArrayToObject(job, "tasks");
            g_hash_table_insert(tasks_by_group, task->group, tasks);
        }
        cJSON_AddItemToArray(tasks, task_to_json(task));
    }
    g_tree_foreach(aurora->modes, add_mode, cJSON_AddObjectToObject(json, "maintenance"));
    return json;
}

/* The place of a string among `names`. */
static bool read_choice(const ol_aurora_reader *reader, const cJSON *json, const char *what,
                        const char *const *names, int *choice)
{
    const char *text = cJSON_IsString(json) ? json->valuestring : "";
    for (*choice = 0; names[*choice]; ++*choice)
        if (strcmp(names[*choice], text) == 0)
            return true;
    ol_error_unknown(reader->err, what, text, names);
    return ol_aurora_blame(reader, json);
}

static bool read_host(ol_aurora *aurora, const ol_aurora_reader *reader, const cJSON *json,
                      ol_aurora_task *task)
{
    static const char *const keys[] = {"hostname", "agent_id", "attributes", NULL};
    ol_aurora_host host = {0};
    if (!ol_aurora_read_object(reader, json, "a host", keys, 3) ||
        !ol_aurora_read_text(reader, json, "hostname", &host.hostname) ||
        !ol_aurora_read_text(reader, json, "agent_id", &host.agent_id) ||
        !ol_aurora_read_labels(reader, cJSON_GetObjectItemCaseSensitive(json, "attributes"), &host))
        return false;
    task->host = ol_aurora_keep_host(aurora, &host);
    return true;
}

static bool check_task(const ol_aurora *aurora, const ol_aurora_task *task, ol_error *err)
{
    if (g_hash_table_contains(aurora->task_by_id, task->id))
        return ol_fail(err, "task '%s' is there twice", task->id);
    if (task->status == OL_STATUS(INIT) || ol_aurora_has_ended(task->status))
        return ol_fail(err, "a stored task cannot be %s", ol_aurora_status_names[task->status]);
    return ol_aurora_is_placed(task->status) == (task->host != NULL) ||
           ol_fail(err, "a task that is %s %s host", ol_aurora_status_names[task->status],
                   task->host ? "has no" : "needs a");
}

static bool read_task(ol_aurora *aurora, const ol_aurora_reader *reader, const cJSON *json,
                      ol_aurora_group *group)
{
    static const char *const keys[] = {"id",       "instance", "status", "since_ns", "throttle_ns",
                                       "failures", "flaps",    "host",   NULL};
    ol_aurora_task task = {.group = group};
    const char *id = NULL;
    int status;
    if (!ol_aurora_read_object(reader, json, "a task", keys, 3) ||
        !ol_aurora_read_text(reader, json, "id", &id) ||
        !ol_aurora_read_integer(reader, json, "instance", 0, INT32_MAX, &task.instance) ||
        !read_choice(reader, cJSON_GetObjectItemCaseSensitive(json, "status"), "status",
                     ol_aurora_status_names, &status) ||
        !ol_aurora_read_integer(reader, json, "since_ns", 0, INT64_MAX, &task.since) ||
        !ol_aurora_read_integer(reader, json, "throttle_ns", 0, INT64_MAX, &task.throttle) ||
        !ol_aurora_read_integer(reader, json, "failures", 0, INT32_MAX, &task.failures) ||
        !ol_aurora_read_integer(reader, json, "flaps", 0, INT32_MAX, &task.flaps))
        return false;
    const cJSON *host = cJSON_GetObjectItemCaseSensitive(json, "host");
    if (host && !read_host(aurora, reader, host, &task))
        return false;

    task.id = (char *)id;
    task.status = (ol_aurora_status)status;
    /* A file from another scenario has times from another clock. */
    task.since = MIN(task.since, ol_driver_now(aurora->driver));
    if (!check_task(aurora, &task, reader->err))
        return ol_aurora_blame(reader, json);
    ol_aurora_task_add(aurora, &task);
    return true;
}

static bool read_job(ol_aurora *aurora, const ol_aurora_reader *reader, const cJSON *json)
{
    static const char *const keys[] = {"config", "tasks", NULL};
    ol_aurora_reader lasting = *reader;
    lasting.arena = aurora->arena;
    ol_aurora_config config;
    const cJSON *task = NULL;
    if (!ol_aurora_read_object(reader, json, "a stored job", keys, 2) ||
        !ol_aurora_read_config(&lasting, cJSON_GetObjectItemCaseSensitive(json, "config"),
                               &config) ||
        !ol_aurora_read_list(reader, json, "tasks", &task))
        return false;
    ol_aurora_group *group = ol_aurora_group_for(aurora, &config);
    for (; task; task = task->next)
        if (!read_task(aurora, reader, task, group))
            return false;
    return true;
}

static bool read_modes(ol_aurora *aurora, const ol_aurora_reader *reader, const cJSON *json)
{
    if (!ol_aurora_read_object(reader, json, "maintenance", NULL, 0))
        return false;
    for (const cJSON *item = json->child; item; item = item->next) {
        int mode;
        if (!read_choice(reader, item, "maintenance mode", mode_names, &mode))
            return false;
        g_tree_insert(aurora->modes, ol_arena_strdup(aurora->arena, item->string),
                      GINT_TO_POINTER(mode));
    }
    return true;
}

bool ol_aurora_restore(ol_aurora *aurora, ol_bytes stored, ol_error *err)
{
    static const char *const keys[] = {"framework_id", "jobs", "maintenance", NULL};
    g_autoptr(ol_arena) arena = ol_arena_new();
    ol_aurora_reader reader = {.arena = arena, .file = "Aurora's state", .err = err};
    uint8_t *ended = ol_arena_alloc(arena, stored.length + 1, 1);
    if (stored.length > 0)
        memcpy(ended, stored.data, stored.length);
    reader.text = ol_text_decode(arena, (ol_bytes){ended, stored.length}, reader.file, err);

    const cJSON *json = reader.text ? ol_json_parse(arena, reader.text, reader.file, err) : NULL;
    const cJSON *job = NULL;
    const char *framework_id = NULL;
    if (!json || !ol_aurora_read_object(&reader, json, "the state", keys, 0) ||
        !ol_aurora_read_text(&reader, json, "framework_id", &framework_id) ||
        !ol_aurora_read_list(&reader, json, "jobs", &job))
        return false;
    aurora->framework_id = ol_arena_strdup(aurora->arena, framework_id);
    for (; job; job = job->next)
        if (!read_job(aurora, &reader, job))
            return false;
    const cJSON *modes = cJSON_GetObjectItemCaseSensitive(json, "maintenance");
    return !modes || read_modes(aurora, &reader, modes);
}
