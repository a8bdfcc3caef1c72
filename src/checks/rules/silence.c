/* notices-silence. The scheduler has until a sixth heartbeat is due. */
#include "checks/rules/watch.h"

enum { HEARTBEATS_MISSED = 5 };

typedef struct {
    ol_watch *watch;
    ol_timer timer; /* Not a deadline, since those wait for a silence to end. */
    ol_time within, until;
} silence;

static void *begin(ol_watch *watch)
{
    silence *self = OL_NEW(watch->arena, silence);
    self->watch = watch;
    self->within = watch->rules->within[OL_NOTICES_SILENCE];
    double interval = ol_time_seconds(watch->rules->scenario->master.heartbeat_interval);
    if (self->within == 0)
        self->within = ol_time_from_seconds(interval * (HEARTBEATS_MISSED + 1));
    return self;
}

static void look(ol_timer *timer, void *world)
{
    const silence *self = OL_OWNER(timer, silence, timer);
    if (self->watch->connected && self->watch->mute_until >= ol_world_now(world))
        ol_blame(self->watch, OL_NOTICES_SILENCE, NULL,
                 "its stream has been silent for %s, and it has not subscribed again",
                 ol_duration_text(self->within).text);
}

static void read_record(void *state, const ol_record *record)
{
    silence *self = state;
    ol_timers *timers = self->watch->rules->timers;
    if (record->kind != OL_RECORD_SILENCED) {
        ol_timers_cancel(timers, &self->timer);
        self->until = 0;
        return;
    }
    /* Silences that overlap are one. */
    if (record->time >= self->until && !self->watch->hidden_timers)
        ol_timers_set(timers, &self->timer, ol_time_after(record->time, self->within), look);
    self->until = self->watch->mute_until;
}

const ol_checker ol_check_silence = {
    .topics = OL_ON(SILENCED) | OL_ON_CALL(SUBSCRIBE) | OL_ON_HANG_UP,
    .begin = begin,
    .read = read_record,
};
