#include "support/timers.h"

/* The keys stand in the heap itself, so that sifting does not chase pointers to compare. */
typedef struct ol_timer_entry {
    ol_time due;
    uint64_t order;
    ol_timer *timer;
} entry;

static bool earlier(const entry *a, const entry *b)
{
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static void put(ol_timers *timers, size_t slot, entry item)
{
    timers->heap[slot] = item;
    item.timer->slot = slot;
}

/* Moves the hole at `slot` up or down to where `item` belongs. */
static void sift(ol_timers *timers, size_t slot, entry item)
{
    const entry *heap = timers->heap;
    for (; slot > 1 && earlier(&item, &heap[slot / 2]); slot /= 2)
        put(timers, slot, heap[slot / 2]);
    for (size_t child; (child = 2 * slot) <= timers->length; slot = child) {
        if (child < timers->length && earlier(&heap[child + 1], &heap[child]))
            child++;
        if (!earlier(&heap[child], &item))
            break;
        put(timers, slot, heap[child]);
    }
    put(timers, slot, item);
}

void ol_timers_clear(ol_timers *timers)
{
    g_free(timers->heap);
    *timers = (ol_timers){0};
}

void ol_timers_set(ol_timers *timers, ol_timer *timer, ol_time due,
                   void (*fire)(ol_timer *timer, void *context))
{
    if (timers->length + 1 >= timers->capacity) {
        timers->capacity = MAX(16, 2 * timers->capacity);
        timers->heap = g_renew(entry, timers->heap, timers->capacity);
    }
    timer->fire = fire;
    size_t slot = ol_timer_is_set(timer) ? timer->slot : ++timers->length;
    sift(timers, slot, (entry){.due = due, .order = timers->n_set++, .timer = timer});
}

void ol_timers_cancel(ol_timers *timers, ol_timer *timer)
{
    if (!ol_timer_is_set(timer))
        return;
    entry last = timers->heap[timers->length--];
    if (last.timer != timer)
        sift(timers, timer->slot, last);
    timer->slot = 0;
}

ol_time ol_timers_due(const ol_timers *timers, const ol_timer *timer)
{
    return ol_timer_is_set(timer) ? timers->heap[timer->slot].due : OL_NEVER;
}

ol_time ol_timers_next(const ol_timers *timers)
{
    return timers->length ? timers->heap[1].due : OL_NEVER;
}

bool ol_timers_fire_one(ol_timers *timers, ol_time now, void *context)
{
    ol_time due = ol_timers_next(timers);
    if (due == OL_NEVER || due > now)
        return false;
    ol_timer *timer = timers->heap[1].timer;
    ol_timers_cancel(timers, timer);
    timer->fire(timer, context);
    return true;
}
