#include "golden/fold.h"

#include "golden/digest.h"
#include "golden/notation.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_PERIOD = 64, /* Rounds in a cycle. */
    MIN_REPEATS = 2, /* With fewer, any two like rounds would hide a longer cycle around them. */
    HISTORY = 256,
    MAX_SERIAL_DIGITS = 15,
    NO_OFFER = -1,
};
G_STATIC_ASSERT(HISTORY >= (MIN_REPEATS + 1) * MAX_PERIOD);

typedef struct {
    uint64_t digest; /* Of its text, with offers numbered from its first. */
    ol_time time;
    int64_t first_offer;
    size_t start; /* In the output. */
} past_round;

/* The latest rounds, each of which repeats the one that came a period before it. */
typedef struct {
    uint64_t length;
    ol_time time_shift;
    int64_t offer_shift;
    bool has_offers;
} streak;

struct ol_fold {
    GString *out;
    ol_time shown_time;
    uint64_t n_rounds; /* Since the last fold ended. */
    size_t period;     /* Of the open fold; 0 if there is none. */
    size_t cut;        /* Where its line belongs. */
    size_t n_lines;    /* In its cycle. */
    ol_time until;
    streak streaks[MAX_PERIOD + 1]; /* By period. */
    past_round history[HISTORY];
};

ol_fold *ol_fold_new(GString *out)
{
    ol_fold *fold = g_new0(ol_fold, 1);
    fold->out = out;
    return fold;
}

void ol_fold_free(ol_fold *fold)
{
    g_free(fold);
}

/* 1h2m3.5s */
static void write_clock(GString *out, ol_time time)
{
    static const struct {
        ol_time span;
        char letter;
    } units[] = {{OL_DAY, 'd'}, {OL_HOUR, 'h'}, {OL_MINUTE, 'm'}};
    ol_time rest = time;
    for (size_t i = 0; i < G_N_ELEMENTS(units); rest %= units[i++].span) {
        if (rest >= units[i].span)
            g_string_append_printf(out, "%" PRId64 "%c", rest / units[i].span, units[i].letter);
    }
    if (rest || !time)
        g_string_append_c(g_string_append(out, ol_number_text(ol_time_seconds(rest)).text), 's');
}

/* Takes the offer id at `id` into the digest, and returns its end. */
static const char *digest_offer(past_round *round, const char *id)
{
    const char *end = id + strcspn(id, " ,]}:\n\x01"), *digits = end;
    while (digits > id && g_ascii_isdigit(digits[-1]) && end - digits < MAX_SERIAL_DIGITS)
        digits--;
    while (end - digits > 1 && *digits == '0')
        digits++;
    round->digest = ol_digest(round->digest, id, (size_t)(digits - id));
    if (digits < end) {
        int64_t serial = g_ascii_strtoll(digits, NULL, 10);
        if (round->first_offer == NO_OFFER)
            round->first_offer = serial;
        serial -= round->first_offer;
        round->digest = ol_digest(round->digest, &serial, sizeof serial);
    }
    return end;
}

static void write_unmarked(GString *out, past_round *round, const char *text)
{
    while (*text) {
        const char *mark = strchrnul(text, OL_OFFER_MARK);
        round->digest = ol_digest(round->digest, text, (size_t)(mark - text));
        g_string_append_len(out, text, mark - text);
        if (!*mark)
            break;
        text = digest_offer(round, mark + 1);
        g_string_append_len(out, mark + 1, text - (mark + 1));
    }
}

static past_round write_round(ol_fold *fold, ol_time time, const char *heading, const char *lines)
{
    past_round round = {OL_DIGEST_START, time, NO_OFFER, fold->out->len};
    if (*heading && fold->out->len)
        g_string_append_c(fold->out, '\n');
    write_unmarked(fold->out, &round, heading);
    if (*lines && time != fold->shown_time) {
        write_clock(g_string_append(fold->out, "@ "), time);
        g_string_append_c(fold->out, '\n');
        fold->shown_time = time;
    }
    write_unmarked(fold->out, &round, lines);
    return round;
}

/* The round that came `distance` before the one being added. */
static const past_round *earlier(const ol_fold *fold, size_t distance)
{
    return &fold->history[(fold->n_rounds - distance) % HISTORY];
}

static bool extends(streak *s, const past_round *before, const past_round *round)
{
    bool has_offers = round->first_offer != NO_OFFER;
    ol_time time_shift = round->time - before->time;
    int64_t offer_shift = round->first_offer - before->first_offer;
    if (before->digest != round->digest || (s->length && s->time_shift != time_shift) ||
        (s->has_offers && has_offers && s->offer_shift != offer_shift))
        return false;
    *s = (streak){s->length + 1, time_shift, has_offers ? offer_shift : s->offer_shift,
                  has_offers || s->has_offers};
    return true;
}

static void open_fold(ol_fold *fold, size_t period)
{
    fold->period = period;
    fold->cut = earlier(fold, MIN_REPEATS * period - 1)->start;
    fold->n_lines = 0;
    const char *text = fold->out->str;
    for (size_t i = earlier(fold, (MIN_REPEATS + 1) * period - 1)->start + 1; i < fold->cut; i++)
        fold->n_lines += text[i] == '\n' && text[i - 1] != '\n';
}

/* Writes the open fold's line, and returns its length. */
static size_t close_fold(ol_fold *fold)
{
    const streak *s = &fold->streaks[fold->period];
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_append_printf(line, "... the last %zu line%s %" PRIu64 " more times", fold->n_lines,
                           ol_plural(fold->n_lines), s->length / fold->period);
    if (s->time_shift) {
        write_clock(g_string_append(line, ", every "), s->time_shift);
        write_clock(g_string_append(line, " until "), fold->until);
    }
    if (s->offer_shift)
        g_string_append_printf(line, ", offer ids %+" PRId64 " each time", s->offer_shift);
    g_string_append_c(line, '\n');
    g_string_insert(fold->out, (gssize)fold->cut, line->str);

    fold->period = 0;
    fold->n_rounds = 0;
    memset(fold->streaks, 0, sizeof fold->streaks);
    return line->len;
}

static void look_for_cycle(ol_fold *fold, const past_round *round)
{
    for (size_t period = 1; period <= MIN(fold->n_rounds, MAX_PERIOD); period++) {
        streak *s = &fold->streaks[period];
        if (!extends(s, earlier(fold, period), round)) {
            *s = (streak){0};
            extends(s, earlier(fold, period), round);
        }
        if (s->length == MIN_REPEATS * period) {
            open_fold(fold, period);
            return;
        }
    }
}

void ol_fold_add(ol_fold *fold, ol_time time, const GString *heading, const GString *lines)
{
    past_round round = write_round(fold, time, heading->str, lines->str);
    if (!fold->period)
        look_for_cycle(fold, &round);
    else if (!extends(&fold->streaks[fold->period], earlier(fold, fold->period), &round))
        round.start += close_fold(fold);

    if (fold->period && fold->streaks[fold->period].length % fold->period == 0) {
        g_string_truncate(fold->out, fold->cut);
        fold->until = time;
    }
    fold->history[fold->n_rounds++ % HISTORY] = round;
}

void ol_fold_finish(ol_fold *fold)
{
    if (fold->period)
        close_fold(fold);
}
