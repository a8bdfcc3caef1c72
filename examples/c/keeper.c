#include "keeper.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TASK_CPUS 1.0
#define TASK_MEM 512.0
#define REFUSE_SECONDS 300.0 /* Long, because it revives as soon as it needs offers. */

#define CALL(name) MESOS__V1__SCHEDULER__CALL__TYPE__##name
#define EVENT(name) MESOS__V1__SCHEDULER__EVENT__TYPE__##name
#define TASK(name) MESOS__V1__TASK_STATE__TASK_##name

typedef Mesos__V1__Scheduler__Call call;

typedef struct {
    char text[64];
} id;

/* What must survive a restart. */
typedef struct {
    id framework;
    id tasks[KEEPER_MOST_INSTANCES]; /* Empty where an instance is missing. */
    unsigned n_launched;
} memory;

struct keeper {
    keeper_host host;
    unsigned instances;
    bool subscribed;
    memory memory;
};

keeper *keeper_new(keeper_host host, unsigned instances, const void *saved, size_t size)
{
    if (instances > KEEPER_MOST_INSTANCES || (saved && size != sizeof(memory)))
        return NULL;
    keeper *k = calloc(1, sizeof *k);
    if (!k)
        return NULL;
    k->host = host;
    k->instances = instances;
    if (saved)
        memcpy(&k->memory, saved, size);
    return k;
}

void keeper_free(keeper *k)
{
    free(k);
}

static void save(keeper *k)
{
    k->host.save(k->host.context, &k->memory, sizeof k->memory);
}

/* The slot that holds this task id, or with "" a free one. NULL if there is none. */
static id *find_slot(keeper *k, const char *task_id)
{
    for (unsigned i = 0; i < k->instances; i++) {
        if (strcmp(k->memory.tasks[i].text, task_id) == 0)
            return &k->memory.tasks[i];
    }
    return NULL;
}

/* Sends a call of which only the payload is filled in. */
static void send_call(keeper *k, Mesos__V1__Scheduler__Call__Type type, call payload)
{
    Mesos__V1__FrameworkID framework_id = MESOS__V1__FRAMEWORK_ID__INIT;
    framework_id.value = k->memory.framework.text;
    payload.base =
        (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&mesos__v1__scheduler__call__descriptor);
    payload.has_type = true;
    payload.type = type;
    payload.framework_id = *framework_id.value ? &framework_id : NULL;
    if (payload.subscribe)
        payload.subscribe->framework_info->id = payload.framework_id;
    k->host.send(k->host.context, &payload);
}

void keeper_connected(keeper *k)
{
    Mesos__V1__FrameworkInfo info = MESOS__V1__FRAMEWORK_INFO__INIT;
    info.user = "www";
    info.name = "keeper";
    info.has_failover_timeout = true;
    info.failover_timeout = 7 * 24 * 3600;
    Mesos__V1__Scheduler__Call__Subscribe subscribe = MESOS__V1__SCHEDULER__CALL__SUBSCRIBE__INIT;
    subscribe.framework_info = &info;
    send_call(k, CALL(SUBSCRIBE), (call){.subscribe = &subscribe});
}

void keeper_disconnected(keeper *k)
{
    k->subscribed = false;
}

/* Asks about one task that it believes in or, with NULL, about all that the master knows. */
static void reconcile(keeper *k, id *slot)
{
    Mesos__V1__TaskID task_id = MESOS__V1__TASK_ID__INIT;
    Mesos__V1__Scheduler__Call__Reconcile__Task task =
        MESOS__V1__SCHEDULER__CALL__RECONCILE__TASK__INIT;
    Mesos__V1__Scheduler__Call__Reconcile question = MESOS__V1__SCHEDULER__CALL__RECONCILE__INIT;
    task_id.value = slot ? slot->text : NULL;
    task.task_id = &task_id;
    question.tasks = (Mesos__V1__Scheduler__Call__Reconcile__Task *[]){&task};
    question.n_tasks = slot != NULL;
    send_call(k, CALL(RECONCILE), (call){.reconcile = &question});
}

void keeper_tick(keeper *k)
{
    if (!k->subscribed) {
        keeper_connected(k);
        return;
    }
    reconcile(k, NULL);
    for (unsigned i = 0; i < k->instances; i++) {
        if (*k->memory.tasks[i].text)
            reconcile(k, &k->memory.tasks[i]);
    }
    if (find_slot(k, ""))
        send_call(k, CALL(REVIVE), (call){0});
}

static double unreserved(const Mesos__V1__Offer *offer, const char *name)
{
    double sum = 0;
    for (size_t i = 0; i < offer->n_resources; i++) {
        const Mesos__V1__Resource *resource = offer->resources[i];
        if (resource->scalar && !resource->n_reservations && strcmp(resource->name, name) == 0)
            sum += resource->scalar->value;
    }
    return sum;
}

static Mesos__V1__Resource scalar(char *name, double amount, Mesos__V1__Value__Scalar *value)
{
    mesos__v1__value__scalar__init(value);
    value->value = amount;
    Mesos__V1__Resource resource = MESOS__V1__RESOURCE__INIT;
    resource.name = name;
    resource.type = MESOS__V1__VALUE__TYPE__SCALAR;
    resource.scalar = value;
    return resource;
}

/* Fills as many free slots as the offer has room for, and returns how many that is. */
static size_t claim_slots(keeper *k, const Mesos__V1__Offer *offer, id **claimed)
{
    double room = unreserved(offer, "cpus") / TASK_CPUS,
           mem_room = unreserved(offer, "mem") / TASK_MEM;
    size_t n = 0;
    for (id *slot;
         (double)(n + 1) <= room && (double)(n + 1) <= mem_room && (slot = find_slot(k, ""));) {
        snprintf(slot->text, sizeof slot->text, "web-%u", ++k->memory.n_launched);
        claimed[n++] = slot;
    }
    return n;
}

static void launch(keeper *k, const Mesos__V1__Offer *offer, id **slots, size_t n)
{
    Mesos__V1__Value__Scalar amounts[2];
    Mesos__V1__Resource cpus = scalar("cpus", TASK_CPUS, &amounts[0]);
    Mesos__V1__Resource mem = scalar("mem", TASK_MEM, &amounts[1]);
    Mesos__V1__Resource *resources[] = {&cpus, &mem};
    Mesos__V1__CommandInfo command = MESOS__V1__COMMAND_INFO__INIT;
    command.value = "python3 -m http.server 0";

    Mesos__V1__TaskID ids[KEEPER_MOST_INSTANCES];
    Mesos__V1__TaskInfo tasks[KEEPER_MOST_INSTANCES], *list[KEEPER_MOST_INSTANCES];
    for (size_t i = 0; i < n; i++) {
        mesos__v1__task_id__init(&ids[i]);
        mesos__v1__task_info__init(&tasks[i]);
        tasks[i].name = ids[i].value = slots[i]->text;
        tasks[i].task_id = &ids[i];
        tasks[i].agent_id = offer->agent_id;
        tasks[i].n_resources = 2;
        tasks[i].resources = resources;
        tasks[i].command = &command;
        list[i] = &tasks[i];
    }

    Mesos__V1__Offer__Operation__Launch batch = MESOS__V1__OFFER__OPERATION__LAUNCH__INIT;
    batch.n_task_infos = n;
    batch.task_infos = list;
    Mesos__V1__Offer__Operation operation = MESOS__V1__OFFER__OPERATION__INIT;
    operation.has_type = true;
    operation.type = MESOS__V1__OFFER__OPERATION__TYPE__LAUNCH;
    operation.launch = &batch;
    Mesos__V1__Scheduler__Call__Accept accept = MESOS__V1__SCHEDULER__CALL__ACCEPT__INIT;
    accept.n_offer_ids = accept.n_operations = 1;
    accept.offer_ids = (Mesos__V1__OfferID *[]){offer->id};
    accept.operations = (Mesos__V1__Offer__Operation *[]){&operation};
    save(k); /* First, or a crash would leave tasks that it has never heard of. */
    send_call(k, CALL(ACCEPT), (call){.accept = &accept});
}

static void decline(keeper *k, const Mesos__V1__Offer *offer)
{
    Mesos__V1__Filters filters = MESOS__V1__FILTERS__INIT;
    filters.has_refuse_seconds = true;
    filters.refuse_seconds = REFUSE_SECONDS;
    Mesos__V1__Scheduler__Call__Decline answer = MESOS__V1__SCHEDULER__CALL__DECLINE__INIT;
    answer.n_offer_ids = 1;
    answer.offer_ids = (Mesos__V1__OfferID *[]){offer->id};
    answer.filters = &filters;
    send_call(k, CALL(DECLINE), (call){.decline = &answer});
}

static void on_offer(keeper *k, const Mesos__V1__Offer *offer)
{
    id *slots[KEEPER_MOST_INSTANCES];
    size_t n = claim_slots(k, offer, slots);
    if (n)
        launch(k, offer, slots, n);
    else
        decline(k, offer);
}

static void on_update(keeper *k, const Mesos__V1__TaskStatus *status)
{
    id *slot = find_slot(k, status->task_id->value);
    bool is_live = status->state == TASK(STAGING) || status->state == TASK(STARTING) ||
                   status->state == TASK(RUNNING);
    if (slot && !is_live) {
        *slot = (id){""};
        save(k);
        send_call(k, CALL(REVIVE), (call){0});
    } else if (!slot && is_live) {
        /* It was given up for lost and replaced, and has come back. */
        Mesos__V1__Scheduler__Call__Kill kill = MESOS__V1__SCHEDULER__CALL__KILL__INIT;
        kill.task_id = status->task_id;
        send_call(k, CALL(KILL), (call){.kill = &kill});
    }
    if (status->has_uuid) {
        Mesos__V1__Scheduler__Call__Acknowledge receipt =
            MESOS__V1__SCHEDULER__CALL__ACKNOWLEDGE__INIT;
        receipt.agent_id = status->agent_id;
        receipt.task_id = status->task_id;
        receipt.uuid = status->uuid;
        send_call(k, CALL(ACKNOWLEDGE), (call){.acknowledge = &receipt});
    }
}

void keeper_event(keeper *k, const Mesos__V1__Scheduler__Event *event)
{
    switch (event->type) {
    case EVENT(SUBSCRIBED):
        k->subscribed = true;
        snprintf(k->memory.framework.text, sizeof k->memory.framework.text, "%s",
                 event->subscribed->framework_id->value);
        save(k);
        keeper_tick(k);
        break;
    case EVENT(OFFERS):
        for (size_t i = 0; i < event->offers->n_offers; i++)
            on_offer(k, event->offers->offers[i]);
        break;
    case EVENT(UPDATE):
        on_update(k, event->update->status);
        break;
    case EVENT(ERROR):
        if (strcmp(event->error->message, "Framework has been removed") == 0) {
            k->memory = (memory){.n_launched = k->memory.n_launched};
            save(k);
        }
        break;
    default:
        break;
    }
}
