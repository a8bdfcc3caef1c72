/* The answers that a framework owes: one to each offer, and one to each update with a uuid. */
#ifndef OL_HTTP_DEBTS_H
#define OL_HTTP_DEBTS_H

#include "mesos/messages.h"

typedef enum { OL_DEBT_OFFER, OL_DEBT_UPDATE, OL_N_DEBT_KINDS } ol_debt_kind;

/* Zeroed, nothing is owed. */
typedef struct {
    struct ol_account {
        GHashTable *due;     /* Those worth waiting for, */
        GHashTable *overdue; /* and those that were waited for in vain. */
        bool defaulted;      /* It has left one of this kind unanswered before. */
    } accounts[OL_N_DEBT_KINDS];
    uint64_t n_paid;
} ol_debts;

/* Whether events like this come round after round with nothing having changed. */
bool ol_event_is_routine(const ol_event *event);

void ol_debts_clear(ol_debts *debts);

void ol_debts_note_event(ol_debts *debts, const ol_event *event);
void ol_debts_note_call(ol_debts *debts, const ol_call *call);

/* Its stream has ended, and with it all that was owed. */
void ol_debts_cancel(ol_debts *debts);

typedef enum {
    OL_NOTHING_DUE,
    OL_DUE_IN_DOUBT, /* Only of kinds that it has left unanswered before. */
    OL_DUE,
} ol_dues;

ol_dues ol_debts_due(const ol_debts *debts);

/* What is due becomes overdue. */
void ol_debts_give_up(ol_debts *debts);

/* Due or overdue. */
size_t ol_debts_count(const ol_debts *debts, ol_debt_kind kind);

#endif
