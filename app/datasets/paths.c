#include "app/datasets/paths.h"

#include <stdlib.h>
#include <string.h>

char *vs_path_real(const char *path)
{
    char *real = realpath(path, NULL);

    return real ? real : vs_path_absolute(path);
}

char *vs_path_absolute(const char *path)
{
    g_autofree char *trimmed = g_strdup(path);

    for (gsize length = strlen(trimmed); length > 1 && trimmed[length - 1] == '/'; length--)
        trimmed[length - 1] = '\0';

    g_autofree char *parent = g_path_get_dirname(trimmed);
    g_autofree char *name = g_path_get_basename(trimmed);
    g_autofree char *real_parent =
        g_str_equal(parent, trimmed) ? g_canonicalize_filename(parent, NULL) : vs_path_real(parent);

    return g_canonicalize_filename(name, real_parent);
}

gboolean vs_path_is_within(const char *path, const char *folder)
{
    gsize length = strlen(folder);

    return g_str_has_prefix(path, folder) &&
           (length == 1 || path[length] == '/' || path[length] == '\0');
}

gboolean vs_paths_share_folder(const char *first, const char *second)
{
    gsize length = vs_path_name(first) - first;

    return strncmp(first, second, length) == 0 && vs_path_name(second) == second + length;
}

char *vs_path_relative(const char *path, const char *folder)
{
    g_autofree char *common = g_strdup(folder);
    GString *way = g_string_new(NULL);

    vs_path_widen(common, path);
    for (const char *next = folder + strlen(common); *next; next++)
        if (next[-1] == '/')
            g_string_append(way, "../");

    const char *rest = path + strlen(common);

    return g_string_free_and_steal(g_string_append(way, rest + (*rest == '/')));
}

void vs_path_widen(char *folder, const char *path)
{
    while (!vs_path_is_within(path, folder)) {
        char *slash = strrchr(folder, '/');

        slash[slash == folder] = '\0';
    }
}

char *vs_path_after_move(const char *was, const char *way, const char *project_folder)
{
    g_autofree char *stayed = g_canonicalize_filename(was, project_folder);
    g_autofree char *moved = g_canonicalize_filename(way, project_folder);
    gboolean has_moved =
        vs_path_is_within(moved, project_folder) ||
        (!g_file_test(stayed, G_FILE_TEST_EXISTS) && g_file_test(moved, G_FILE_TEST_EXISTS));

    return has_moved ? g_steal_pointer(&moved) : g_steal_pointer(&stayed);
}

const char *vs_path_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

char *vs_path_stem(const char *path)
{
    const char *name = vs_path_name(path), *dot = strrchr(name, '.');

    return dot && dot > name ? g_strndup(name, dot - name) : g_strdup(name);
}
