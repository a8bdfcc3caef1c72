/* stays-alive. A framework may exit once it has torn itself down, or been sent an ERROR. */
#include "checks/rules/watch.h"

typedef struct {
    ol_watch *watch;
    bool may_exit;
} crashes;

static void *begin(ol_watch *watch)
{
    crashes *self = OL_NEW(watch->arena, crashes);
    self->watch = watch;
    return self;
}

static void read_record(void *state, const ol_record *record)
{
    crashes *self = state;
    if (record->kind != OL_RECORD_CRASHED)
        self->may_exit = record->kind == OL_RECORD_CALL || (record->kind == OL_RECORD_EVENT &&
                                                            record->event->type == OL_EVENT(ERROR));
    else if (!self->may_exit)
        ol_blame(self->watch, OL_STAYS_ALIVE, NULL, "%s", record->note.text);
}

const ol_checker ol_check_crashes = {
    .topics = OL_ON(CRASHED) | OL_ON(STARTED) | OL_ON_CALL(TEARDOWN) | OL_ON_EVENT(ERROR) |
              OL_ON_EVENT(SUBSCRIBED),
    .judges_scripted = true,
    .begin = begin,
    .read = read_record,
};
