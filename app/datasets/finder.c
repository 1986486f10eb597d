#include "app/datasets/finder.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"

struct VsFinder {
    GHashTable *folders; /* by path, a table of paths by name, stem and their keys */
    GStringChunk *texts;
};

VsFinder *vs_finder_new(void)
{
    VsFinder *finder = g_new(VsFinder, 1);

    finder->folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    finder->texts = g_string_chunk_new(1 << 16);
    return finder;
}

void vs_finder_free(VsFinder *finder)
{
    g_hash_table_unref(finder->folders);
    g_string_chunk_free(finder->texts);
    g_free(finder);
}

/* No true name has a slash, so a rough one never hides it. */
static char *rough_name(const char *name)
{
    g_autofree char *key = vs_name_key(name);

    return g_strconcat("/", key, NULL);
}

/* Of two files that answer to a name, a PNG wins, and else the first in order. */
static void offer(VsFinder *finder, GHashTable *entries, const char *name, char *path)
{
    const char *rival = g_hash_table_lookup(entries, name);
    int better =
        rival ? vs_name_has_extension(path, "png") - vs_name_has_extension(rival, "png") : 1;

    if (better > 0 || (better == 0 && strcmp(path, rival) < 0))
        g_hash_table_insert(entries, g_string_chunk_insert(finder->texts, name), path);
}

static GHashTable *list(VsFinder *finder, const char *folder)
{
    GHashTable *entries = g_hash_table_lookup(finder->folders, folder);

    if (entries)
        return entries;
    entries = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(finder->folders, g_strdup(folder), entries);

    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (vs_name_is_litter(name))
            continue;

        g_autofree char *built = g_build_filename(folder, name, NULL);
        gboolean picture = vs_name_is_picture(name) || vs_name_has_extension(name, "exr");
        g_autofree char *short_name = picture ? vs_path_stem(built) : g_strdup(name);
        g_autofree char *rough = rough_name(short_name);
        char *path = g_string_chunk_insert(finder->texts, built);

        offer(finder, entries, short_name, path);
        offer(finder, entries, rough, path);
        if (vs_name_is_document(name)) {
            g_autofree char *extension = g_ascii_strdown(strrchr(name, '.'), -1);
            g_autofree char *any = g_strconcat("*", extension, NULL);

            offer(finder, entries, any, path);
        }
    }
    return entries;
}

static const char *step(VsFinder *finder, const char *folder, const char *name)
{
    if (!*name || g_str_equal(name, "."))
        return folder;
    if (g_str_equal(name, "..")) {
        g_autofree char *parent = g_path_get_dirname(folder);

        return g_string_chunk_insert_const(finder->texts, parent);
    }

    GHashTable *entries = list(finder, folder);
    const char *exact = g_hash_table_lookup(entries, name);
    g_autofree char *rough = exact || *name == '*' ? NULL : rough_name(name);

    return rough && rough[1] ? g_hash_table_lookup(entries, rough) : exact;
}

const char *vs_finder_find(VsFinder *finder, const char *folder, const char *way)
{
    g_auto(GStrv) names = g_strsplit(way, "/", -1);
    const char *path = g_string_chunk_insert_const(finder->texts, folder);

    for (char **name = names; path && *name; name++)
        path = step(finder, path, *name);
    return path;
}
