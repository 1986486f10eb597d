#include "engine/base/memory.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

/* The number after `label` in a file, or G_MAXUINT64 if there is none. */
static guint64 read_number(const char *folder, const char *name, const char *label)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    char *end = NULL;

    if (!found)
        return G_MAXUINT64;
    found += strlen(label);

    const guint64 number = g_ascii_strtoull(found, &end, 10);

    return end == found ? G_MAXUINT64 : number;
}

/* Containers and cluster jobs are limited by their control group, or by one above it. */
static guint64 left_in_control_group(void)
{
    g_autofree char *groups = NULL;
    guint64 left = G_MAXUINT64;

    if (!g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL) ||
        !g_str_has_prefix(groups, "0::/"))
        return left;
    for (char *group = g_strchomp(groups) + strlen("0::");;) {
        g_autofree char *folder = g_strconcat("/sys/fs/cgroup", group, NULL);
        const guint64 limit = read_number(folder, "memory.max", "");
        char *last_slash = strrchr(group, '/');

        if (limit != G_MAXUINT64)
            left = MIN(left, limit - MIN(limit, read_number(folder, "memory.stat", "anon ")));
        if (!last_slash)
            return left;
        *last_slash = '\0';
    }
}

guint64 vs_memory_left(void)
{
    const guint64 kibibytes = read_number("/proc", "meminfo", "MemAvailable:");
    const guint64 in_group = left_in_control_group();

    return kibibytes == G_MAXUINT64 ? in_group : MIN(kibibytes * 1024, in_group);
}

gboolean vs_memory_check(guint64 bytes, guint64 left, GError **error)
{
    g_autofree char *needed = g_format_size(bytes);
    g_autofree char *free_now = g_format_size(left);

    return bytes <= left ||
           vs_fail(error, VS_ERROR_NO_MEMORY,
                   _("Not enough memory: %s more is needed, and %s is free"), needed, free_now);
}
