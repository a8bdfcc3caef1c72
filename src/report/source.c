#include "report/source.h"

#include "support/limits.h"
#include "support/text.h"

#include <string.h>

enum { MAX_BEFORE = 60, MAX_AFTER = 100 }; /* Characters around the column. */

static void load(ol_source *source, const char *path)
{
    source->path = ol_arena_strdup(source->arena, path);
    source->n_lines = 0;
    ol_error err;
    const char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                           ? ol_file_read_text(source->arena, path, OL_MAX_SCENARIO_BYTES, "", &err)
                           : NULL;
    if (!text)
        return;
    GPtrArray *lines = g_ptr_array_new();
    while (*text) {
        g_ptr_array_add(lines, (char *)text);
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0';
    }
    source->n_lines = lines->len;
    source->lines = ol_arena_adopt(source->arena, g_ptr_array_free(lines, FALSE), g_free);
}

static bool is_line_end(char c)
{
    return c == '\0' || c == '\n' || c == '\r';
}

static const char *skip(const char *text, uint32_t n_characters)
{
    for (; n_characters && !is_line_end(*text); n_characters--)
        text = g_utf8_next_char(text);
    return text;
}

static void append_part(GString *out, const char *start, const char *end)
{
    g_autofree char *part = g_strndup(start, (size_t)(end - start));
    ol_text_append_visible(out, g_strdelimit(part, "\t", ' '));
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

void ol_source_quote(ol_source *source, GString *out, ol_position at, const char *indent)
{
    if (!at.file || at.line == 0)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->lock);
    if (g_strcmp0(source->path, at.file) != 0)
        load(source, at.file);
    if (at.line > source->n_lines)
        return;

    uint32_t before = MAX(at.column, 1) - 1, hidden = before - MIN(before, MAX_BEFORE);
    const char *start = skip(source->lines[at.line - 1], hidden);
    const char *place = skip(start, before - hidden), *end = skip(place, MAX_AFTER);
    g_string_append_printf(out, "%s%4u | ", indent, at.line);
    size_t text_start = out->len;
    append_part(g_string_append(out, hidden ? "..." : ""), start, place);
    int caret = width_of(out->str + text_start);
    append_part(out, place, end);
    g_string_append_printf(out, "%s\n%s%*s | %*s^\n", is_line_end(*end) ? "" : "...", indent,
                           g_snprintf(NULL, 0, "%4u", at.line), "", caret, "");
}
