/* A scheduler's two connections to a master's HTTP API: one for events, and one for calls. */
#ifndef OL_JNI_CLIENT_H
#define OL_JNI_CLIENT_H

#include "mesos/messages.h"

#include <event2/event.h>

typedef struct ol_client ol_client;

/* Called from the event loop. None may free the client or subscribe it. */
typedef struct {
    void *context;
    void (*event)(void *context, const ol_event *event);
    /* The stream has ended, or never began. With a `refusal`, there is no use in trying again. */
    void (*closed)(void *context, const char *refusal);
    /* Every call so far has been answered, or has failed. */
    void (*idle)(void *context);
} ol_client_hooks;

/* `master` is host:port, perhaps after "master@" or "http://". Connects to nothing yet. */
ol_client *ol_client_new(struct event_base *base, const char *master, ol_client_hooks hooks,
                         ol_error *err);
void ol_client_free(ol_client *client);

/* A SUBSCRIBE opens a new stream. Other calls go out in order, and their answers are not read. */
void ol_client_send(ol_client *client, const ol_call *call);

bool ol_client_is_idle(const ol_client *client);

#endif
