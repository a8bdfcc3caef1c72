/* Myriad's state store. Every release shares the outer layout, and differs in its task record.
 *
 *     file  = blob(id) list(id) list(record) list(id) x 5      the first blob is the framework's
 *     id    = blob(a protobuf id message)
 *     list  = int count, then a blob for each item
 *     blob  = int length, then that many bytes                 int is 32 bits, little-endian
 */
#ifndef OL_FORMATS_MYRIAD_H
#define OL_FORMATS_MYRIAD_H

#include "formats/gson.h"

typedef enum {
    OL_MYRIAD_PROFILE,
    OL_MYRIAD_CONSTRAINT,
    OL_MYRIAD_TEXT, /* Null is stored as "". */
    OL_MYRIAD_REQUIRED_TEXT,
    OL_MYRIAD_AGENT_ID,
    OL_MYRIAD_MESSAGE,
} ol_myriad_part_kind;

typedef struct {
    const char *key;
    ol_myriad_part_kind kind;
    const ProtobufCMessageDescriptor *type; /* Of a message. */
} ol_myriad_part;

enum { OL_MYRIAD_MOST_PARTS = 7, OL_MYRIAD_N_SETS = 5 };

typedef struct ol_myriad_layout {
    const char *name;
    ol_myriad_part record[OL_MYRIAD_MOST_PARTS + 1]; /* Ends with one that has no key. */
    const ol_gson_field *profile;
    bool profile_names_class;
    bool record_may_be_empty;
    const struct ol_myriad_layout *other; /* Suggested when it reads what this one cannot. */
} ol_myriad_layout;

extern const ol_myriad_layout ol_myriad_2015, ol_myriad_0_4;

/* A profile of 2015, which 0.4 keeps inside its own. */
extern const ol_gson_field ol_myriad_node_profile[];

/* The keys of a state, ending with NULL: those of the five sets in file order, then the rest. */
extern const char *const ol_myriad_keys[];

extern const char ol_myriad_no_framework_id[];

cJSON *ol_myriad_decode(ol_codec *codec, const ol_myriad_layout *layout, ol_bytes bytes);
bool ol_myriad_encode(ol_codec *codec, const ol_myriad_layout *layout, const cJSON *state,
                      ol_bytes *bytes);

#endif
