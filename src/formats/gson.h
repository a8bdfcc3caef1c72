/* JSON as Gson writes a Java object: members in the class's order, typed by its fields. */
#ifndef OL_FORMATS_GSON_H
#define OL_FORMATS_GSON_H

#include "formats/codec.h"

typedef enum {
    OL_GSON_STRING,
    OL_GSON_LONG,
    OL_GSON_DOUBLE,
    OL_GSON_LONG_MAP,
    OL_GSON_OBJECT,
} ol_gson_type;

/* A class is an array of these, ending with one that has no name. */
typedef struct ol_gson_field {
    const char *name;
    ol_gson_type type;
    const struct ol_gson_field *fields; /* Of an object. */
} ol_gson_field;

/* Checks the types of the members that the class has. Like Gson, it ignores the others. */
bool ol_gson_check(ol_codec *codec, const cJSON *object, const ol_gson_field *fields);

/* Refuses a member that the class lacks, since it would be lost. */
bool ol_gson_write(ol_codec *codec, GString *out, const cJSON *object, const ol_gson_field *fields);

void ol_gson_write_string(GString *out, const char *text);

#endif
