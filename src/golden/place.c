#include "golden/place.h"

#include "golden/digest.h"
#include "golden/discover.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SLUG_BYTES = 100 };

#define SCENARIOS "/scenarios/"

/* `path` with the links to its folder resolved, or NULL. The caller frees it. */
static char *in_real_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    return real_folder ? g_build_filename(real_folder, name, NULL) : NULL;
}

/* Links are left as the user wrote them, unless a ".." after one could mislead, or one hides the
 * folder `scenarios`. */
static char *absolute_path(const char *here, const char *path)
{
    g_autofree char *written = g_canonicalize_filename(path, here);
    bool climbs = strstr(path, "../") != NULL;
    g_autofree char *real = climbs || !strstr(written, SCENARIOS) ? in_real_folder(path) : NULL;
    return g_strdup(real && (climbs || strstr(real, SCENARIOS)) ? real : written);
}

static const char *seen_from(const char *here, const char *path)
{
    size_t length = strlen(here);
    return strncmp(path, here, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

ol_golden_place ol_golden_place_of(ol_arena *arena, const char *here, const char *root,
                                   const char *path)
{
    char *stem = ol_arena_adopt(arena, absolute_path(here, path), g_free);
    char *name = strrchr(stem, '/') + 1, *dot = strrchr(name, '.');
    /* What is left of "...yaml" must not lead out of the root. */
    if (dot && dot > name + strspn(name, "."))
        *dot = '\0';

    const char *scenarios = g_strrstr(stem, SCENARIOS);
    const char *beside = scenarios ? scenarios : name - 1;
    if (!root)
        root = seen_from(here, ol_arena_printf(arena, "%.*s/golden", (int)(beside - stem), stem));
    return (ol_golden_place){root, scenarios ? scenarios + strlen(SCENARIOS) : name, .stem = stem};
}

/* Letters and digits of any script, in lower case, with a dash for each gap between them. */
static void write_slug(GString *out, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
    const char *c = composed;
    for (bool in_gap = false; *c && out->len < MAX_SLUG_BYTES; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        bool is_kept = g_unichar_isalnum(letter) || g_unichar_ismark(letter) || letter == '_';
        if (is_kept && in_gap && out->len)
            g_string_append_c(out, '-');
        if (is_kept)
            g_string_append_unichar(out, g_unichar_tolower(letter));
        in_gap = !is_kept;
    }
    if (*c || !out->len) {
        uint64_t digest = ol_digest(OL_DIGEST_START, composed, strlen(composed));
        g_string_append_printf(out, "%s%016" PRIx64, out->len ? "-" : "", digest);
    }
}

ol_golden_place ol_golden_place_within(ol_arena *arena, ol_golden_place file, const char *name)
{
    g_autoptr(GString) slug = g_string_new(NULL);
    write_slug(slug, name ? name : "");
    return (ol_golden_place){file.root, ol_arena_printf(arena, "%s/%s", file.relative, slug->str),
                             ol_arena_printf(arena, "%s/%s", file.stem, slug->str), file.actual};
}

const char *ol_golden_path(ol_arena *arena, ol_golden_place place, const char *name)
{
    return ol_arena_adopt(arena, g_build_filename(place.root, place.relative, name, NULL), g_free);
}

const char *ol_golden_claimant(ol_arena *arena, ol_golden_place place, const char *path)
{
    for (const char *const *extension = ol_scenario_extensions; *extension; extension++) {
        const char *other = ol_arena_printf(arena, "%s%s", place.stem, *extension);
        if (g_file_test(other, G_FILE_TEST_EXISTS) && ol_is_scenario_file(other) &&
            !ol_paths_coincide(other, path))
            return other;
    }
    return NULL;
}
