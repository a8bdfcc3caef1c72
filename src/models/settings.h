/* Reading a model's `conf` into a struct, by a table of its keys. */
#ifndef OL_MODELS_SETTINGS_H
#define OL_MODELS_SETTINGS_H

#include "mesos/work.h"

typedef enum {
    OL_SETTING_FLAG,      /* bool */
    OL_SETTING_INTEGER,   /* int64_t, from `least` to `most` */
    OL_SETTING_AMOUNT,    /* double, 0 or more */
    OL_SETTING_MEGABYTES, /* double */
    OL_SETTING_DURATION,  /* ol_time, `least` or more */
    OL_SETTING_TEXT,      /* const char *, borrowed */
    OL_SETTING_ROLE,      /* const char *, borrowed */
} ol_setting_type;

/* A table ends with a row that has no key. */
typedef struct {
    const char *key;
    ol_setting_type type;
    size_t offset;
    int64_t least, most;
} ol_setting_field;

/* Sets the member of `object` that the table gives for `key`, which is the setting's key or the
 * end of it. An error has its position, and suggests a key for an unknown one. */
bool ol_setting_apply(const ol_setting_field *fields, const char *key, const ol_setting *setting,
                      void *object, ol_error *err);

#endif
