#include "golden/artifact.h"

#include "formats/diff.h"
#include "golden/line_diff.h"

#include <string.h>

static ol_bytes bytes_of(const char *text)
{
    return (ol_bytes){(const uint8_t *)text, strlen(text)};
}

static const char *text_of(ol_bytes bytes)
{
    return (const char *)bytes.data;
}

/* Text as git or an editor may have left it: with CRLF, or a byte order mark. */
static const char *clean_text(ol_arena *arena, ol_bytes bytes, const char *name, ol_error *err)
{
    const char *text = ol_text_decode(arena, bytes, name, err);
    if (!text || !strchr(text, '\r'))
        return text;
    char *clean = ol_arena_strdup(arena, text), *end = clean;
    for (; *text; text++) {
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = *text;
    }
    *end = '\0';
    return clean;
}

bool ol_artifact_from_transcript(ol_arena *arena, const ol_mask *mask, const GString *text,
                                 ol_artifact *artifact, ol_error *err)
{
    const char *masked =
        ol_mask_is_empty(mask) ? text->str : ol_mask_text(arena, mask, text->str, err);
    if (masked)
        *artifact = (ol_artifact){.name = OL_TRANSCRIPT_FILE, .bytes = bytes_of(masked)};
    return masked != NULL;
}

/* A copy that can be changed, whoever built the tree. */
static cJSON *own_tree(ol_arena *arena, const cJSON *json)
{
    return ol_json_adopt(arena, cJSON_Duplicate(json, true));
}

static const char *masked_json(ol_arena *arena, ol_mask mask, const char *text, bool is_foreign,
                               ol_error *err)
{
    mask.numbers = mask.numbers || is_foreign;
    const cJSON *parsed = ol_json_parse_with_nul(arena, text, "", err);
    if (!parsed)
        return ol_mask_text(arena, &mask, text, err);
    cJSON *json = own_tree(arena, parsed);
    if (!ol_mask_json(&mask, json, is_foreign, err))
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    ol_json_write(out, json, OL_JSON_INDENTED);
    return ol_arena_strdup(arena, g_string_append_c(out, '\n')->str);
}

static const cJSON *decode(ol_arena *arena, const ol_format *format, ol_bytes bytes,
                           const ol_mask *mask, ol_error *err)
{
    ol_codec codec = {.arena = arena};
    const cJSON *json = format->decode(&codec, bytes);
    if (!json) {
        ol_error_set(err, "cannot be read as %s: %s", format->name, codec.error.message);
        return NULL;
    }
    if (!mask)
        return json;
    ol_mask lasting = {mask->patterns, mask->n_patterns, .numbers = true};
    cJSON *masked = own_tree(arena, json);
    return ol_mask_json(&lasting, masked, true, err) ? masked : NULL;
}

/* A later run cannot know this one's port and folder, so they go into the golden by name. */
static ol_bytes with_placeholders(ol_arena *arena, const ol_format *format, ol_bytes bytes,
                                  const ol_mask *mask)
{
    ol_codec codec = {.arena = arena};
    const cJSON *decoded = mask->placeholders ? format->decode(&codec, bytes) : NULL;
    cJSON *json = decoded ? own_tree(arena, decoded) : NULL;
    ol_bytes named;
    return json && ol_mask_placeholders(mask, json) && format->encode(&codec, json, &named) ? named
                                                                                            : bytes;
}

bool ol_artifact_from_snapshot(ol_arena *arena, const ol_mask *mask, const ol_snapshot *snapshot,
                               ol_artifact *artifact, ol_error *err)
{
    const char *extension = snapshot->format ? snapshot->format : "json";
    ol_bytes bytes = snapshot->bytes.length ? snapshot->bytes : bytes_of("");
    *artifact = (ol_artifact){.name = ol_arena_printf(arena, "%s.%s", snapshot->name, extension),
                              .bytes = bytes,
                              .format = ol_format_find(extension),
                              .at = snapshot->at};
    if (artifact->format) {
        if (!snapshot->foreign)
            return true;
        artifact->bytes = with_placeholders(arena, artifact->format, bytes, mask);
        artifact->meaning = decode(arena, artifact->format, artifact->bytes, mask, err);
        return artifact->meaning || ol_fail_within(err, "the snapshot %s", snapshot->name);
    }

    bytes.data = (const uint8_t *)ol_arena_strndup(arena, text_of(bytes), bytes.length);
    const char *text =
        snapshot->foreign ? clean_text(arena, bytes, artifact->name, err) : text_of(bytes);
    if (!text)
        return ol_fail(err, "the snapshot %s is not UTF-8 text; name its `format`", snapshot->name);
    if (snapshot->foreign || !ol_mask_is_empty(mask))
        text = masked_json(arena, *mask, text, snapshot->foreign, err);
    if (!text)
        return false;
    artifact->bytes = bytes_of(text);
    artifact->is_json = true;
    return true;
}

static bool write_json_diff(GString *out, const cJSON *before, const cJSON *after, size_t most)
{
    size_t n = before && after ? ol_json_diff(out, before, after, most) : 0;
    if (n > most)
        g_string_append_printf(out, "... and %zu more\n", n - most);
    return n > 0;
}

static void compare_text(ol_arena *arena, GString *out, const ol_artifact *artifact,
                         ol_bytes stored, size_t most)
{
    ol_error err;
    const char *before = clean_text(arena, stored, artifact->name, &err);
    const char *after = text_of(artifact->bytes);
    if (!before) {
        g_string_append_printf(out, "%s\n", err.message);
        return;
    }
    if (artifact->is_json && write_json_diff(out, ol_json_parse_with_nul(arena, before, "", &err),
                                             ol_json_parse_with_nul(arena, after, "", &err), most))
        return;
    if (!ol_line_diff(out, before, after, most))
        g_string_append(out, "... and more\n");
}

static void compare_stored(ol_arena *arena, GString *out, const ol_mask *mask,
                           const ol_artifact *artifact, ol_bytes stored, size_t most)
{
    ol_error err;
    const cJSON *after = artifact->meaning;
    const cJSON *before = decode(arena, artifact->format, stored, after ? mask : NULL, &err);
    if (!before) {
        g_string_append_printf(out, "the golden %s\n", err.message);
        return;
    }
    if (!after && !(after = decode(arena, artifact->format, artifact->bytes, NULL, &err))) {
        g_string_append_printf(out, "the snapshot %s\n", err.message);
        return;
    }
    if (write_json_diff(out, before, after, most) || artifact->meaning)
        return;

    size_t offset = 0, shorter = MIN(stored.length, artifact->bytes.length);
    while (offset < shorter && stored.data[offset] == artifact->bytes.data[offset])
        offset++;
    g_string_append_printf(out,
                           "they decode to the same, but the bytes differ from offset %zu on "
                           "(%zu bytes stored, %zu now)\n",
                           offset, stored.length, artifact->bytes.length);
}

const char *ol_artifact_compare(ol_arena *arena, const ol_mask *mask, const ol_artifact *artifact,
                                ol_bytes stored, size_t most)
{
    if (ol_bytes_equal(stored, artifact->bytes))
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    if (artifact->format)
        compare_stored(arena, out, mask, artifact, stored, most);
    else
        compare_text(arena, out, artifact, stored, most);
    return out->len ? ol_arena_strdup(arena, out->str) : NULL;
}

bool ol_is_golden_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return strcmp(name, OL_TRANSCRIPT_FILE) == 0 || g_str_has_suffix(name, ".json") ||
           (dot && ol_format_of_path(name));
}
