#include "engine/jni_library.h"

#include <glib.h>

char *ol_jni_library_find(void)
{
    static const char *const places[] = {"libofferlab-jni.so", "../lib/libofferlab-jni.so"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_canonicalize_filename(places[i], folder);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}
