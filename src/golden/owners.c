#include "golden/owners.h"

#include <string.h>

typedef struct {
    ol_golden_place place;
    const char *path;
    const char *rival; /* Another file of the suite with the same place. */
} owner;

struct ol_owners {
    ol_golden_mode mode;
    owner *files;
    GHashTable *by_folder;
};

static GHashTable *new_table(ol_arena *arena)
{
    return ol_arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                          (GDestroyNotify)g_hash_table_unref);
}

const ol_owners *ol_owners_new(ol_arena *arena, ol_paths files, const ol_golden_options *options)
{
    g_autofree char *here = g_get_current_dir();
    ol_owners *owners = OL_NEW(arena, ol_owners);
    *owners = (ol_owners){options->mode, OL_NEW_ARRAY(arena, owner, files.n), new_table(arena)};
    for (size_t i = 0; i < files.n; i++) {
        owner *file = &owners->files[i];
        file->path = files.items[i];
        file->place = ol_golden_place_of(arena, here, options->root, file->path);
        const char *folder = ol_golden_path(arena, file->place, NULL);
        owner *first = g_hash_table_lookup(owners->by_folder, folder);
        if (first) {
            first->rival = file->path;
            file->rival = first->path;
        } else {
            g_hash_table_insert(owners->by_folder, (char *)folder, file);
        }
    }
    return owners;
}

ol_golden_place ol_owners_place(const ol_owners *owners, size_t file)
{
    return owners->files[file].place;
}

/* Files outside the suite are looked for only where a write or a subfolder is at stake, which
 * spares the common run three system calls a file. */
static const char *rival_of_file(const ol_owners *owners, ol_arena *arena, const owner *file)
{
    if (file->rival || owners->mode != OL_GOLDENS_UPDATE)
        return file->rival;
    return ol_golden_claimant(arena, file->place, file->path);
}

static const char *rival_within(const ol_owners *owners, ol_arena *arena, GHashTable *siblings,
                                const ol_scenario *scenario, ol_golden_place place)
{
    const ol_scenario *sibling = g_hash_table_lookup(siblings, place.relative);
    if (sibling)
        return ol_arena_printf(arena, "the scenario '%s' on line %u", sibling->name,
                               sibling->at.line);
    g_hash_table_insert(siblings, (char *)place.relative, (ol_scenario *)scenario);
    const owner *other = g_hash_table_lookup(owners->by_folder, ol_golden_path(arena, place, NULL));
    return other ? other->path : ol_golden_claimant(arena, place, scenario->path);
}

const ol_golden_place *ol_owners_assign(const ol_owners *owners, ol_arena *arena, size_t file,
                                        ol_scenarios scenarios, ol_error *err)
{
    const owner *self = &owners->files[file];
    ol_golden_place *places = OL_NEW_ARRAY(arena, ol_golden_place, scenarios.n);
    GHashTable *siblings = scenarios.n > 1 ? new_table(arena) : NULL;
    const char *file_rival = rival_of_file(owners, arena, self);
    for (size_t i = 0; i < scenarios.n; i++) {
        const ol_scenario *scenario = &scenarios.items[i];
        places[i] =
            siblings ? ol_golden_place_within(arena, self->place, scenario->name) : self->place;
        if (!scenario->has_goldens || owners->mode == OL_GOLDENS_IGNORE)
            continue;
        const char *rival = file_rival || !siblings
                                ? file_rival
                                : rival_within(owners, arena, siblings, scenario, places[i]);
        if (rival) {
            ol_fail_at(
                err, scenario->at,
                "this scenario and %s would both own the golden folder %s; rename one of them",
                rival, ol_golden_path(arena, file_rival ? self->place : places[i], NULL));
            return NULL;
        }
    }
    return places;
}
