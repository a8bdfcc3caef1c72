/* Timers on a virtual clock. Those due at one moment fire in the order in which they were set,
 * which keeps runs repeatable. */
#ifndef OL_SUPPORT_TIMERS_H
#define OL_SUPPORT_TIMERS_H

#include "support/units.h"

typedef struct ol_timer ol_timer;

/* Lives inside its owner, which `fire` finds again with OL_OWNER. Zeroed, it is not set. */
struct ol_timer {
    void (*fire)(ol_timer *timer, void *context);
    size_t slot; /* Its place in the heap, from 1. */
};

#define OL_OWNER(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* A binary heap. Zeroed, it is empty. */
typedef struct {
    struct ol_timer_entry *heap;
    size_t length, capacity;
    uint64_t n_set;
} ol_timers;

void ol_timers_clear(ol_timers *timers);

/* Sets the timer, or moves it if it is set. */
void ol_timers_set(ol_timers *timers, ol_timer *timer, ol_time due,
                   void (*fire)(ol_timer *timer, void *context));
void ol_timers_cancel(ol_timers *timers, ol_timer *timer);

static inline bool ol_timer_is_set(const ol_timer *timer)
{
    return timer->slot != 0;
}

/* When the timer, or the earliest of all, is due; OL_NEVER if it is not set. */
ol_time ol_timers_due(const ol_timers *timers, const ol_timer *timer);
ol_time ol_timers_next(const ol_timers *timers);

/* Unsets and fires the earliest timer, if it is due by `now`. */
bool ol_timers_fire_one(ol_timers *timers, ol_time now, void *context);

#endif
