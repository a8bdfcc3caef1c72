/* What the formats share. A function that fails has filled the codec's error and culprit. */
#ifndef OL_FORMATS_CODEC_H
#define OL_FORMATS_CODEC_H

#include "formats/format.h"
#include "mesos/message_json.h"

#define ol_codec_blame(codec, json, ...)                                                           \
    ((codec)->culprit = (json), ol_fail(&(codec)->error, __VA_ARGS__))

/* Only the first warning of a conversion is kept. */
void ol_codec_warn(ol_codec *codec, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails with "NAME: expected WHAT, found ..." unless `is_right`. */
bool ol_codec_expect(ol_codec *codec, const cJSON *json, bool is_right, const char *what);

/* Checks that `json` is an object whose keys are all among the NULL-terminated `keys`. */
bool ol_codec_object(ol_codec *codec, const cJSON *json, const char *const *keys);

/* The member, or NULL if it is absent or null; for a required one, that is a failure. */
const cJSON *ol_codec_member(const cJSON *object, const char *key);
const cJSON *ol_codec_required(ol_codec *codec, const cJSON *object, const char *key);

bool ol_codec_integer(ol_codec *codec, const cJSON *json, int64_t min, int64_t max,
                      int64_t *integer);

/* Adds to the error of a failed `decode` what else the bytes seem to be, if anything. */
void ol_codec_guess_mistake(ol_codec *codec, ol_bytes bytes);

/* As ol_message_to_json, with a warning if something is lost. */
cJSON *ol_codec_message_to_json(ol_codec *codec, const void *message);

#endif
