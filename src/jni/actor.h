/* Mesos's scheduler driver without Java. Like the original it is an actor: one thread of its own
 * runs the callbacks and sends the calls, which any thread may queue. */
#ifndef OL_JNI_ACTOR_H
#define OL_JNI_ACTOR_H

#include "jni/identity.h"

typedef struct ol_actor ol_actor;

typedef enum {
    OL_ACTOR_NOT_STARTED,
    OL_ACTOR_RUNNING,
    OL_ACTOR_ABORTED,
    OL_ACTOR_STOPPED,
} ol_actor_status;

/* One runs at a time. Returning false aborts the actor, as an exception does. */
typedef struct {
    void *context;
    /* `is_return` marks each SUBSCRIBED after the first. */
    bool (*event)(void *context, const ol_event *event, bool is_return);
    bool (*disconnected)(void *context);
} ol_actor_hooks;

/* Copies its arguments. With `acknowledges`, each update is acknowledged after its callback. */
ol_actor *ol_actor_new(const char *master, const ol_subscription *subscription, bool acknowledges,
                       ol_actor_hooks hooks);
/* Stops it as for a failover, and waits for its thread. Not for use in a callback. */
void ol_actor_free(ol_actor *actor);

/* Each returns what the method of that name in SchedulerDriver does. */
ol_actor_status ol_actor_start(ol_actor *actor);
ol_actor_status ol_actor_stop(ol_actor *actor, bool failover);
ol_actor_status ol_actor_abort(ol_actor *actor);
ol_actor_status ol_actor_join(ol_actor *actor);

ol_actor_status ol_actor_status_of(ol_actor *actor);

/* Queues a copy of a call, which needs no framework id. NULL queues nothing. */
ol_actor_status ol_actor_send(ol_actor *actor, const ol_call *call);

/* Sends nothing for an update that needs no acknowledgement. */
ol_actor_status ol_actor_acknowledge(ol_actor *actor, const ol_task_status *status);

#endif
