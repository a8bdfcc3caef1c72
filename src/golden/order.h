/* Putting JSON that came from sets and hash tables in an order that depends only on its content. */
#ifndef OL_GOLDEN_ORDER_H
#define OL_GOLDEN_ORDER_H

#include "golden/stamps.h"
#include "support/json.h"

/* Sorts members by key and items by their text. */
void ol_order_by_text(cJSON *json);

/* Sorts without regard to the values of UUIDs and stamps, so that they can then be numbered. Two
 * items that differ only in a UUID are told apart by where else each UUID appears. */
void ol_order_by_shape(cJSON *json, const ol_stamps *stamps);

#endif
