/* Shared by child.c, which runs the process, waiting.c, which decides when it has answered, and
 * child_report.c. */
#ifndef OL_HTTP_CHILD_STATE_H
#define OL_HTTP_CHILD_STATE_H

#include "http/child.h"
#include "http/debts.h"
#include "http/server.h"
#include "http/session.h"

/* What is known of the present process. Zeroed at each start. */
typedef struct {
    ol_debts debts;
    bool has_subscribed;
    bool was_cut_off; /* The master ended its last stream. */
    bool deserted;    /* It has exited with status 0 in mid-stream, and is yet to be blamed. */
    uint64_t n_refused;
    enum { OL_SUBSCRIBE_NOT_AWAITED, OL_SUBSCRIBE_AWAITED, OL_SUBSCRIBE_OVERDUE } subscribe;
    ol_allowance to_subscribe;

    /* Since the world last came to rest */
    bool stirred;      /* It may have work to do. */
    bool spell_owed;   /* It may have put off a call. */
    bool eventful;     /* More has passed than offers and their refusal. */
    bool seen_idle;    /* So a call that comes now comes from a timer. */
    unsigned n_spells; /* Quiet spells that a call has broken. */
    unsigned n_waits;
    ol_time first_wait;

    /* Its habits */
    bool uses_timers;
    ol_time slowest;           /* The longest that it has slept on an answer, */
    ol_time usual_sleep;       /* and the longest that it has done so twice. */
    bool restless;             /* It stays busy, so idleness cannot be waited for. */
    bool chatty;               /* It keeps calling, so quiet cannot be waited for. */
    bool deaf;                 /* It has stopped reading, but owes nothing. */
    unsigned n_routine_spells; /* Waited out after mere refusals of offers. */
    unsigned n_heartbeats;     /* Since anything else passed. */
} ol_conduct;

struct ol_child {
    ol_child_config config;
    ol_world *world;
    ol_driver *driver;
    ol_http_server *server;
    ol_http_api api;
    ol_process *process; /* NULL unless it runs. */
    GString *tail;
    char *ending;                       /* How it ended by itself. */
    char *last_error;                   /* From an ERROR event since it was last subscribed. */
    char *last_refusal;                 /* Of an HTTP request. */
    GHashTable *demands;                /* The globs for which tasks are demanded of it. */
    uint64_t n_heard;                   /* Calls, hang-ups and endings. */
    ol_time keep_alive_at, last_served; /* Real time. */
    bool free_running;
    ol_conduct conduct;
};

/* As ol_child_turn, but returns whether there was any traffic at all. */
bool ol_child_serve(ol_child *child, ol_time wait);

/* Has the rules blame a framework that has left with work to do. */
void ol_child_check_desertion(ol_child *child);

/* child_report.c */
/* Appends "2 offers and 1 update" if that is what it has left unanswered; false if nothing. */
bool ol_child_write_debts(const ol_child *child, GString *out);

/* waiting.c */
/* False for a heartbeat after so many in a row that it is sure to mean nothing to it. */
bool ol_conduct_note_event(ol_conduct *conduct, const ol_event *event);
void ol_conduct_note_call(ol_conduct *conduct, const ol_call *call);
bool ol_child_settle(void *self);

#endif
