#include "models/first_fit/book.h"

#include <string.h>

void ol_ff_book_init(ol_ff_book *book)
{
    *book = (ol_ff_book){
        .arena = ol_arena_new(),
        .jobs = g_ptr_array_new(),
        .jobs_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .tasks_by_id = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .agents = g_string_chunk_new(256),
    };
}

void ol_ff_book_clear(ol_ff_book *book)
{
    g_string_chunk_free(book->agents);
    g_hash_table_unref(book->tasks_by_id);
    g_hash_table_unref(book->jobs_by_name);
    g_ptr_array_unref(book->jobs);
    ol_arena_free(book->arena);
}

ol_ff_job *ol_ff_book_job(ol_ff_book *book, const char *name, ol_ff_needs needs, ol_error *err)
{
    const ol_constraints *constraints =
        ol_constraints_parse(book->arena, needs.constraint_text, err);
    if (!constraints)
        return NULL;
    ol_ff_job *job = g_hash_table_lookup(book->jobs_by_name, name);
    if (!job) {
        job = OL_NEW(book->arena, ol_ff_job);
        job->name = ol_arena_strdup(book->arena, name);
        g_ptr_array_add(book->jobs, job);
        g_hash_table_insert(book->jobs_by_name, (char *)job->name, job);
    }
    job->needs = needs;
    job->needs.constraint_text = ol_arena_strdup(book->arena, needs.constraint_text);
    job->constraints = constraints;
    return job;
}

static GQueue *queue_of(ol_ff_book *book, const ol_ff_task *task)
{
    return task->job ? &task->job->tasks : &book->doomed;
}

ol_ff_task *ol_ff_book_add(ol_ff_book *book, ol_ff_job *job, const char *id, const char *agent)
{
    size_t id_size = strlen(id) + 1;
    ol_ff_task *task = g_malloc0(sizeof *task + id_size);
    memcpy(task->id, id, id_size);
    task->job = job;
    task->agent = agent ? g_string_chunk_insert_const(book->agents, agent) : NULL;
    task->in_job.data = task;
    g_queue_push_tail_link(queue_of(book, task), &task->in_job);
    g_hash_table_insert(book->tasks_by_id, task->id, task);
    return task;
}

void ol_ff_book_doom(ol_ff_book *book, ol_ff_task *task)
{
    g_queue_unlink(queue_of(book, task), &task->in_job);
    task->job = NULL;
    g_queue_push_tail_link(&book->doomed, &task->in_job);
}

void ol_ff_book_remove(ol_ff_book *book, ol_ff_task *task)
{
    g_queue_unlink(queue_of(book, task), &task->in_job);
    g_hash_table_remove(book->tasks_by_id, task->id);
}

/* Writing */

static void add_number(cJSON *object, const char *key, double number)
{
    cJSON_AddItemToObject(object, key, ol_json_number(number));
}

static void add_tasks(cJSON *object, const char *key, const GQueue *tasks)
{
    cJSON *agents_by_id = cJSON_AddObjectToObject(object, key);
    for (const GList *link = tasks->head; link; link = link->next) {
        const ol_ff_task *task = link->data;
        cJSON_AddStringToObject(agents_by_id, task->id, task->agent ? task->agent : "");
    }
}

static void add_job(cJSON *jobs, const ol_ff_job *job)
{
    cJSON *json = cJSON_AddObjectToObject(jobs, job->name);
    add_number(json, "instances", (double)job->wanted);
    add_number(json, "pending", (double)ol_ff_pending(job));
    add_number(json, "launched", (double)job->n_launched);
    add_number(json, "cpus", job->needs.cpus);
    add_number(json, "mem", job->needs.mem);
    add_number(json, "disk", job->needs.disk);
    add_number(json, "gpus", job->needs.gpus);
    add_number(json, "ports", job->needs.ports);
    if (job->needs.constraint_text)
        cJSON_AddStringToObject(json, "constraints", job->needs.constraint_text);
    add_tasks(json, "tasks", &job->tasks);
}

cJSON *ol_ff_book_to_json(const ol_ff_book *book)
{
    cJSON *json = cJSON_CreateObject();
    if (book->framework_id)
        cJSON_AddStringToObject(json, "framework_id", book->framework_id);
    cJSON *jobs = cJSON_AddObjectToObject(json, "jobs");
    for (guint i = 0; i < book->jobs->len; i++)
        add_job(jobs, g_ptr_array_index(book->jobs, i));
    add_tasks(json, "killing", &book->doomed);
    return json;
}

/* Reading */

static const char *text_in(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static bool read_number(const cJSON *object, const char *key, double most, double *number,
                        ol_error *err)
{
    *number = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return (*number >= 0 && *number <= most) ||
           ol_fail(err, "'%s' is not a number from 0 to %s", key, ol_number_text(most).text);
}

static bool read_tasks(ol_ff_book *book, ol_ff_job *job, const cJSON *object, const char *key,
                       ol_error *err)
{
    const cJSON *tasks = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!cJSON_IsObject(tasks))
        return ol_fail(err, "'%s' is not an object of task ids", key);
    for (const cJSON *task = tasks->child; task; task = task->next) {
        const char *agent = cJSON_GetStringValue(task);
        if (!agent || g_hash_table_contains(book->tasks_by_id, task->string))
            return ol_fail(err, "the task '%s' is listed twice, or with no agent", task->string);
        ol_ff_book_add(book, job, task->string, *agent ? agent : NULL);
    }
    return true;
}

static bool read_job(ol_ff_book *book, const cJSON *json, ol_error *err)
{
    ol_ff_needs needs = {.constraint_text = text_in(json, "constraints")};
    double wanted, launched, ports;
    if (!read_number(json, "instances", 0x1p53, &wanted, err) ||
        !read_number(json, "launched", 0x1p53, &launched, err) ||
        !read_number(json, "cpus", G_MAXDOUBLE, &needs.cpus, err) ||
        !read_number(json, "mem", G_MAXDOUBLE, &needs.mem, err) ||
        !read_number(json, "disk", G_MAXDOUBLE, &needs.disk, err) ||
        !read_number(json, "gpus", G_MAXDOUBLE, &needs.gpus, err) ||
        !read_number(json, "ports", UINT32_MAX, &ports, err))
        return false;
    needs.ports = (uint32_t)ports;
    ol_ff_job *job = ol_ff_book_job(book, json->string, needs, err);
    if (!job)
        return false;
    job->wanted = (uint64_t)wanted;
    job->n_launched = (uint64_t)launched;
    return read_tasks(book, job, json, "tasks", err);
}

bool ol_ff_book_from_json(ol_ff_book *book, const cJSON *json, ol_error *err)
{
    const cJSON *jobs = cJSON_GetObjectItemCaseSensitive(json, "jobs");
    if (!cJSON_IsObject(jobs))
        return ol_fail(err, "it holds no 'jobs' of the first-fit model");
    book->framework_id = ol_arena_strdup(book->arena, text_in(json, "framework_id"));
    for (const cJSON *job = jobs->child; job; job = job->next) {
        if (!read_job(book, job, err))
            return ol_fail_within(err, "jobs.%s", job->string);
    }
    return read_tasks(book, NULL, json, "killing", err);
}
