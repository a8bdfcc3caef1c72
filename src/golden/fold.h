/* Folding repeated rounds of a transcript into one line.
 *
 * A round is what happens in one step at one moment. Rounds repeat when their texts are the same
 * but for the numbers in their offer ids, and both those numbers and the clock move on by the same
 * amount each time. The line says by how much, so nothing is lost. */
#ifndef OL_GOLDEN_FOLD_H
#define OL_GOLDEN_FOLD_H

#include "support/units.h"

typedef struct ol_fold ol_fold;

/* `out` is whole only after ol_fold_end, which frees the fold. */
ol_fold *ol_fold_new(GString *out);
void ol_fold_end(ol_fold *fold);

/* `heading` and `lines` are whole lines or empty. The fold takes `lines`, which has OL_OFFER_MARK
 * before each offer id. */
void ol_fold_add(ol_fold *fold, ol_time time, const char *heading, GString *lines);

#endif
