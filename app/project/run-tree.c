#include "app/project/run-tree.h"

void vs_lineage_copy(VsLineage *to, const VsLineage *from)
{
    *to = (VsLineage){g_strdup(from->id), from->origin, g_strdup(from->parent),
                      g_strdup(from->parent_id), from->step};
}

void vs_lineage_clear(VsLineage *lineage)
{
    g_free(lineage->id);
    g_free(lineage->parent);
    g_free(lineage->parent_id);
    *lineage = (VsLineage){0};
}

/* A name may have passed to another run since, so it only decides between copies of the parent. */
static int find_parent(const VsTreeRun *runs, guint count, const VsLineage *child)
{
    int found = -1;

    for (guint i = 0; child->parent_id && i < count; i++)
        if (g_strcmp0(runs[i].lineage->id, child->parent_id) == 0 &&
            (found < 0 || g_strcmp0(runs[i].name, child->parent) == 0))
            found = (int)i;
    return found;
}

static gboolean descends_from(const GArray *parents, int run, int ancestor)
{
    while (run >= 0 && run != ancestor)
        run = g_array_index(parents, int, run);
    return run >= 0;
}

static void add_children(GArray *rows, const GArray *parents, int parent, guint depth)
{
    for (guint i = 0; i < parents->len; i++) {
        VsTreeRow row = {i, parent, depth};

        if (g_array_index(parents, int, i) != parent)
            continue;
        g_array_append_val(rows, row);
        add_children(rows, parents, (int)i, depth + 1);
    }
}

GArray *vs_run_tree(const VsTreeRun *runs, guint count)
{
    g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(int));
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(VsTreeRow));
    const int none = -1;

    for (guint i = 0; i < count; i++)
        g_array_append_val(parents, none);
    for (guint i = 0; i < count; i++) {
        int parent = find_parent(runs, count, runs[i].lineage);

        /* Files that were edited by hand may form a ring. */
        if (!descends_from(parents, parent, (int)i))
            g_array_index(parents, int, i) = parent;
    }
    add_children(rows, parents, none, 0);
    return rows;
}

static void compare(GArray *differences, const char *name, const char *first, const char *second)
{
    VsDifference difference = {name, first, second};

    if (g_strcmp0(first, second) != 0)
        g_array_append_val(differences, difference);
}

static const char *text_if_used(const VsSettings *settings, const char *name)
{
    return vs_settings_uses(settings, name) ? vs_settings_text(settings, name) : NULL;
}

GArray *vs_settings_differences(const VsSettings *first, const VsSettings *second)
{
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(VsDifference));
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);

    compare(differences, "method", vs_settings_method(first), vs_settings_method(second));
    compare(differences, "preset", vs_settings_preset(first), vs_settings_preset(second));
    for (gsize i = 0; i < count; i++)
        compare(differences, table[i].name, text_if_used(first, table[i].name),
                text_if_used(second, table[i].name));
    return differences;
}

char *vs_differences_text(const GArray *differences)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < differences->len; i++) {
        const VsDifference *each = &g_array_index(differences, VsDifference, i);

        g_string_append_printf(text, "%s%s %s → %s", i > 0 ? ", " : "", each->name,
                               each->first ? each->first : "–", each->second ? each->second : "–");
    }
    return g_string_free(text, FALSE);
}
