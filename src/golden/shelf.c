#include "golden/shelf.h"

#include "support/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".offerlab-new-"

enum {
    FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC,
    FILE_FLAGS = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
};

struct ol_shelf {
    ol_arena *arena;
    ol_golden_place place;
    DIR *folder; /* NULL while it does not exist. */
    GPtrArray *files, *folders, *temporaries;
};

static void close_shelf(void *object)
{
    ol_shelf *shelf = object;
    if (shelf->folder)
        closedir(shelf->folder);
    g_ptr_array_unref(shelf->files);
    g_ptr_array_unref(shelf->folders);
    g_ptr_array_unref(shelf->temporaries);
}

static bool fail_on(const ol_shelf *shelf, const char *name, const char *verb, ol_error *err)
{
    const char *cause = g_strerror(errno);
    return ol_fail(err, "cannot %s %s: %s", verb, ol_golden_path(shelf->arena, shelf->place, name),
                   cause);
}

/* Closes `parent`, and returns its folder `name`, or -1 with errno: ELOOP for a link. */
static int descend(int parent, const char *name, bool create)
{
    int folder = -1;
    if (!create || mkdirat(parent, name, 0777) == 0 || errno == EEXIST)
        folder = openat(parent, name, FOLDER_FLAGS | O_NOFOLLOW);
    int failure = errno;
    struct stat status;
    if (folder < 0 && failure == ENOTDIR &&
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode))
        failure = ELOOP;
    close(parent);
    errno = failure;
    return folder;
}

static bool open_folder(ol_shelf *shelf, bool create, ol_error *err)
{
    const char *root = shelf->place.root;
    int folder = create && g_mkdir_with_parents(root, 0777) != 0 ? -1 : open(root, FOLDER_FLAGS);
    char *rest = ol_arena_strdup(shelf->arena, shelf->place.relative);
    while (folder >= 0 && rest)
        folder = descend(folder, strsep(&rest, "/"), create);
    if (folder >= 0 && (shelf->folder = fdopendir(folder)))
        return true;
    if (errno == ELOOP)
        return ol_fail(err, "%s lies behind a symbolic link, which is not followed within %s",
                       ol_golden_path(shelf->arena, shelf->place, NULL), root);
    return (errno == ENOENT && !create) || fail_on(shelf, NULL, create ? "create" : "open", err);
}

static bool is_folder(DIR *parent, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

static int in_byte_order(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool list(ol_shelf *shelf, ol_error *err)
{
    for (const struct dirent *entry; (errno = 0, entry = readdir(shelf->folder));) {
        const char *name = entry->d_name;
        GPtrArray *names = g_str_has_prefix(name, TEMPORARY_PREFIX) ? shelf->temporaries
                           : name[0] == '.'                         ? NULL
                           : is_folder(shelf->folder, entry)        ? shelf->folders
                                                                    : shelf->files;
        if (names)
            g_ptr_array_add(names, ol_arena_strdup(shelf->arena, name));
    }
    if (errno)
        return fail_on(shelf, NULL, "list", err);
    g_ptr_array_sort(shelf->files, in_byte_order);
    g_ptr_array_sort(shelf->folders, in_byte_order);
    return true;
}

ol_shelf *ol_shelf_open(ol_arena *arena, ol_golden_place place, ol_error *err)
{
    ol_shelf *shelf = ol_arena_adopt(arena, OL_NEW(arena, ol_shelf), close_shelf);
    *shelf =
        (ol_shelf){arena, place, NULL, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    return open_folder(shelf, false, err) && (!shelf->folder || list(shelf, err)) ? shelf : NULL;
}

ol_paths ol_shelf_files(const ol_shelf *shelf)
{
    return (ol_paths){(const char *const *)shelf->files->pdata, shelf->files->len};
}

ol_paths ol_shelf_folders(const ol_shelf *shelf)
{
    return (ol_paths){(const char *const *)shelf->folders->pdata, shelf->folders->len};
}

bool ol_shelf_holds(const ol_shelf *shelf, const char *file)
{
    return g_ptr_array_find_with_equal_func(shelf->files, file, g_str_equal, NULL);
}

/* The descriptor of a regular file, or -1: with errno 0 if there is none of that name. */
static int open_regular(const ol_shelf *shelf, const char *name, size_t *size)
{
    errno = 0;
    int file = shelf->folder ? openat(dirfd(shelf->folder), name, FILE_FLAGS) : -1;
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = (size_t)status.st_size;
        return file;
    }
    int failure = errno == ENOENT || errno == ELOOP ? 0 : errno;
    if (file >= 0)
        close(file);
    errno = failure;
    return -1;
}

bool ol_shelf_matches(const ol_shelf *shelf, const char *name, ol_bytes bytes)
{
    size_t size, done = 0;
    int file = open_regular(shelf, name, &size);
    if (file < 0)
        return false;
    uint8_t block[32 << 10];
    while (size == bytes.length && done < size) {
        ssize_t n = read(file, block, MIN(sizeof block, size - done));
        if (n <= 0 || memcmp(block, bytes.data + done, (size_t)n) != 0)
            break;
        done += (size_t)n;
    }
    close(file);
    return size == bytes.length && done == size;
}

static bool read_whole(ol_shelf *shelf, const char *name, int file, size_t size, ol_bytes *bytes,
                       ol_error *err)
{
    if (size > OL_MAX_STORED_BYTES)
        return ol_fail(err, "%s is past the size limit of 1 GiB for a stored file",
                       ol_golden_path(shelf->arena, shelf->place, name));
    uint8_t *data = ol_arena_alloc(shelf->arena, size + 1, 1);
    size_t length = 0;
    for (ssize_t n; length < size && (n = read(file, data + length, size - length)) != 0;) {
        if (n < 0 && errno != EINTR)
            return fail_on(shelf, name, "read", err);
        length += (size_t)MAX(n, 0);
    }
    *bytes = (ol_bytes){data, length};
    return true;
}

bool ol_shelf_read(ol_shelf *shelf, const char *name, ol_bytes *bytes, ol_error *err)
{
    *bytes = (ol_bytes){0};
    size_t size;
    int file = open_regular(shelf, name, &size);
    if (file < 0)
        return errno == 0 || fail_on(shelf, name, "read", err);
    bool ok = read_whole(shelf, name, file, size, bytes, err);
    close(file);
    return ok;
}

static const char *temporary_name(const ol_shelf *shelf, size_t index)
{
    return ol_arena_printf(shelf->arena, TEMPORARY_PREFIX "%zu", index);
}

static bool write_temporary(ol_shelf *shelf, const ol_shelf_edit *edit, size_t index, ol_error *err)
{
    int folder = dirfd(shelf->folder);
    const char *temporary = temporary_name(shelf, index);
    unlinkat(folder, temporary, 0);
    int file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool ok = file >= 0;
    for (size_t done = 0; ok && done < edit->bytes.length;) {
        ssize_t n = write(file, edit->bytes.data + done, edit->bytes.length - done);
        ok = n >= 0 || errno == EINTR;
        done += (size_t)MAX(n, 0);
    }
    /* Only a file that replaces another has anything to lose to a power cut. */
    struct stat old;
    if (ok && fstatat(folder, edit->name, &old, AT_SYMLINK_NOFOLLOW) == 0)
        ok = fsync(file) == 0;
    ok = ok || fail_on(shelf, edit->name, "write", err);
    if (file >= 0 && close(file) != 0 && ok)
        return fail_on(shelf, edit->name, "write", err);
    return ok;
}

static bool apply(ol_shelf *shelf, const ol_shelf_edit *edit, size_t index, ol_error *err)
{
    int folder = dirfd(shelf->folder);
    if (!edit->bytes.data)
        return unlinkat(folder, edit->name, 0) == 0 || errno == ENOENT ||
               fail_on(shelf, edit->name, "remove", err);
    return renameat(folder, temporary_name(shelf, index), folder, edit->name) == 0 ||
           fail_on(shelf, edit->name, "write", err);
}

bool ol_shelf_edit_all(ol_shelf *shelf, const ol_shelf_edit *edits, size_t n_edits, ol_error *err)
{
    if (n_edits == 0 && shelf->temporaries->len == 0)
        return true;
    if (!shelf->folder && !open_folder(shelf, true, err))
        return false;

    /* Two updates at once take turns, where the file system can lock. */
    int folder = dirfd(shelf->folder);
    flock(folder, LOCK_EX);
    for (guint i = 0; i < shelf->temporaries->len; i++)
        unlinkat(folder, shelf->temporaries->pdata[i], 0);

    bool ok = true, writes = false;
    for (size_t i = 0; ok && i < n_edits; i++) {
        writes = writes || edits[i].bytes.data;
        ok = !edits[i].bytes.data || write_temporary(shelf, &edits[i], i, err);
    }
    for (size_t i = 0; ok && i < n_edits; i++)
        ok = apply(shelf, &edits[i], i, err);
    for (size_t i = 0; !ok && i < n_edits; i++)
        unlinkat(folder, temporary_name(shelf, i), 0);
    flock(folder, LOCK_UN);

    if (ok && !writes)
        rmdir(ol_golden_path(shelf->arena, shelf->place, NULL)); /* Fails unless it is empty. */
    return ok;
}
