#include "golden/discover.h"

#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

const char *const ol_scenario_extensions[] = {".yaml", ".yml", ".json", NULL};

typedef struct {
    ol_arena *arena;
    GPtrArray *found;
    GHashTable *seen; /* Absolute paths; NULL while there is one operand, which cannot repeat. */
    ol_error *err;
} search;

/* The folders being searched, innermost first, so that a link back to one is not followed. */
typedef struct ancestor {
    const struct ancestor *parent;
    dev_t device;
    ino_t inode;
    bool in_golden;
} ancestor;

const char *ol_scenario_extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (const char *const *known = ol_scenario_extensions; dot && *known; known++) {
        if (g_ascii_strcasecmp(dot, *known) == 0)
            return *known;
    }
    return NULL;
}

static bool is_json(const char *name)
{
    return g_strcmp0(ol_scenario_extension(name), ".json") == 0;
}

/* Scenarios share their folders with other JSON: offers, saved states. This does not parse, so
 * that a scenario with a slip in it is reported and not passed over. */
static bool has_scenario_key(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return true;
    const char *text = g_mapped_file_get_contents(file);
    size_t length = g_mapped_file_get_length(file);
    if (length < 2)
        return false;
    g_autofree char *converted = NULL;
    if (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0) {
        converted = g_convert(text, (gssize)length, "UTF-8", "UTF-16", NULL, &length, NULL);
        text = converted;
    }
    g_autoptr(GRegex) key = g_regex_new("\"(steps|schedulers?)\"\\s*:", G_REGEX_RAW, 0, NULL);
    return !text || g_regex_match_full(key, text, (gssize)length, 0, 0, NULL, NULL);
}

bool ol_is_scenario_file(const char *path)
{
    if (!is_json(path))
        return ol_scenario_extension(path) != NULL;
    return !g_str_has_suffix(path, "schema.json") && has_scenario_key(path);
}

bool ol_is_stream(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/self/fd/");
}

bool ol_paths_coincide(const char *a, const char *b)
{
    g_autofree char *one = g_canonicalize_filename(a, NULL);
    g_autofree char *other = g_canonicalize_filename(b, NULL);
    return strcmp(one, other) == 0 || ol_is_same_file(a, b);
}

static void add(search *s, const char *path)
{
    if (!s->seen || g_hash_table_add(s->seen, g_canonicalize_filename(path, NULL)))
        g_ptr_array_add(s->found, (char *)path);
}

static int is_searched(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "node_modules") != 0;
}

static int in_byte_order(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool search_folder(search *s, const char *folder, const ancestor *self);

static bool search_entry(search *s, const char *folder, const struct dirent *entry,
                         const ancestor *parent)
{
    const char *name = entry->d_name;
    const char *path = ol_arena_adopt(s->arena, g_build_filename(folder, name, NULL), g_free);
    struct stat status;
    /* A broken link counts as a file, so that reading it says what is wrong. */
    if (entry->d_type == DT_REG || stat(path, &status) != 0 || S_ISREG(status.st_mode)) {
        if (!(parent->in_golden && is_json(name)) && ol_is_scenario_file(path))
            add(s, path);
        return true;
    }
    for (const ancestor *outer = parent; outer; outer = outer->parent) {
        if (outer->device == status.st_dev && outer->inode == status.st_ino)
            return true;
    }
    bool in_golden = parent->in_golden || strcmp(name, "golden") == 0;
    return !S_ISDIR(status.st_mode) ||
           search_folder(s, path, &(ancestor){parent, status.st_dev, status.st_ino, in_golden});
}

static bool search_folder(search *s, const char *folder, const ancestor *self)
{
    struct dirent **entries;
    int n = scandir(folder, &entries, is_searched, in_byte_order);
    if (n < 0)
        return ol_fail(s->err, "%s: %s", folder, g_strerror(errno));
    bool ok = true;
    for (int i = 0; i < n; i++) {
        ok = ok && search_entry(s, folder, entries[i], self);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool search_operand(search *s, const char *path)
{
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
        return ol_fail(s->err, "%s: %s", path, g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return search_folder(s, path, &(ancestor){NULL, status.st_dev, status.st_ino, false});
    add(s, path);
    return true;
}

bool ol_discover_scenarios(ol_arena *arena, ol_paths operands, ol_paths *found, ol_error *err)
{
    static const char *const usual = "scenarios";
    if (operands.n == 0) {
        if (!g_file_test(usual, G_FILE_TEST_EXISTS))
            return ol_fail(err, "no scenario found: there is no folder 'scenarios' here; name a "
                                "file or folder, or start one with 'offerlab init'");
        operands = (ol_paths){&usual, 1};
    }

    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) seen =
        operands.n > 1 ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    search s = {arena, files, seen, err};
    for (size_t i = 0; i < operands.n; i++) {
        if (!search_operand(&s, operands.items[i]))
            return false;
    }
    if (files->len == 0)
        return ol_fail(err, "%s: no scenario found (a .yaml, .yml or .json file)",
                       operands.items[0]);
    *found = (ol_paths){ol_arena_copy(arena, files->pdata, files->len, sizeof(char *)), files->len};
    return true;
}
