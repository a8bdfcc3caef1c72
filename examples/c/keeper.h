/* A scheduler that keeps a fixed number of web servers running. It knows Mesos's messages but
 * nothing of offerlab: its host gives it a way to send calls and a place to save its state. */
#ifndef KEEPER_H
#define KEEPER_H

#include <offerlab/scheduler.pb-c.h>
#include <stdbool.h>
#include <stddef.h>

enum { KEEPER_MOST_INSTANCES = 64, KEEPER_TICK_SECONDS = 20 };

typedef struct {
    void (*send)(void *context, const Mesos__V1__Scheduler__Call *call);
    void (*save)(void *context, const void *bytes, size_t size);
    void *context;
} keeper_host;

typedef struct keeper keeper;

/* `saved` is what it last saved, if anything. NULL if that or `instances` is not usable. */
keeper *keeper_new(keeper_host host, unsigned instances, const void *saved, size_t size);
void keeper_free(keeper *k);

void keeper_connected(keeper *k);
void keeper_disconnected(keeper *k);
void keeper_event(keeper *k, const Mesos__V1__Scheduler__Event *event);

/* To be called every KEEPER_TICK_SECONDS: any call or event may have been lost. */
void keeper_tick(keeper *k);

#endif
