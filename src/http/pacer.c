#include "http/pacer.h"

#include "http/clock.h"
#include "http/debts.h"

/* A test may be playing the framework itself, and so cannot answer until its step returns. */
#define PATIENCE OL_SECOND
#define SPELL (20 * OL_MILLISECOND)

/* Fewer than the rounds that count as spinning, which would end the world and so the server. */
enum { WAITS_PER_MOMENT = 50 };

struct ol_pacer {
    ol_roster *roster;
    ol_http_server *server;
    ol_debts debts;
    uint64_t n_calls;
    bool spell_owed;
    ol_time return_by; /* The real time until which one that was cut off is waited for. */
    bool gave_up;      /* During this jump. */
    unsigned n_waits;
    ol_time last_turn;
};

static void read_record(void *context, const ol_record *record)
{
    ol_pacer *pacer = context;
    if (record->kind == OL_RECORD_CALL) {
        pacer->n_calls++;
        ol_debts_note_call(&pacer->debts, record->call);
    } else if (record->kind == OL_RECORD_EVENT && record->fate != OL_FATE_DROPPED) {
        ol_debts_note_event(&pacer->debts, record->event);
        pacer->spell_owed |= !ol_event_is_routine(record->event);
    } else if (record->kind == OL_RECORD_CLOSED) {
        ol_debts_cancel(&pacer->debts);
        pacer->return_by = ol_real_now() + PATIENCE;
        pacer->spell_owed = true;
    } else if (record->kind == OL_RECORD_SETTLED) {
        pacer->n_waits = 0;
    }
}

static void clear_debts(void *debts)
{
    ol_debts_clear(debts);
}

ol_pacer *ol_pacer_new(ol_arena *arena, ol_roster *roster, ol_http_server *server)
{
    ol_pacer *pacer = OL_NEW(arena, ol_pacer);
    *pacer = (ol_pacer){.roster = roster, .server = server};
    ol_arena_adopt(arena, &pacer->debts, clear_debts);
    ol_world_add_reader(ol_roster_world(roster), (ol_trace_reader){read_record, pacer});
    return pacer;
}

/* Returns whether a call came within `span`. */
static bool await_call(ol_pacer *pacer, ol_time span)
{
    uint64_t before = pacer->n_calls;
    ol_time end = ol_real_now() + span;
    do {
        ol_http_server_turn(pacer->server, end - ol_real_now());
        pacer->last_turn = ol_real_now();
    } while (pacer->n_calls == before && pacer->last_turn < end);
    return pacer->n_calls != before;
}

static void await_dues(ol_pacer *pacer)
{
    ol_time since = ol_real_now();
    for (ol_dues dues; (dues = ol_debts_due(&pacer->debts)) != OL_NOTHING_DUE;) {
        ol_time patience = dues == OL_DUE ? PATIENCE : pacer->gave_up ? 0 : 5 * SPELL;
        ol_time left = since + patience - ol_real_now();
        uint64_t n_paid = pacer->debts.n_paid;
        if (left <= 0) {
            ol_debts_give_up(&pacer->debts);
            pacer->gave_up = true;
        } else if (await_call(pacer, left) && pacer->debts.n_paid != n_paid) {
            since = ol_real_now();
        }
    }
}

static void await_returns(ol_pacer *pacer)
{
    while (ol_roster_has_cut_off(pacer->roster) && ol_real_now() < pacer->return_by)
        await_call(pacer, pacer->return_by - ol_real_now());
}

static bool settle(void *context)
{
    ol_pacer *pacer = context;
    if (pacer->n_waits == WAITS_PER_MOMENT)
        return false;
    uint64_t before = pacer->n_calls;
    await_returns(pacer);
    await_dues(pacer);
    if (pacer->n_calls == before && pacer->spell_owed) {
        pacer->spell_owed = false;
        await_call(pacer, SPELL);
    } else if (ol_real_now() - pacer->last_turn > OL_MILLISECOND) {
        await_call(pacer, 0); /* A long jump must not hold up other clients. */
    }
    pacer->n_waits += pacer->n_calls != before;
    return pacer->n_calls != before;
}

void ol_pacer_begin(ol_pacer *pacer)
{
    pacer->gave_up = false;
    ol_roster_set_settle(pacer->roster, settle, pacer);
    ol_world_settle(ol_roster_world(pacer->roster));
}

void ol_pacer_end(ol_pacer *pacer)
{
    ol_roster_set_settle(pacer->roster, NULL, NULL);
}
