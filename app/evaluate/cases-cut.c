#include "app/evaluate/cases.h"

/* With twelve, a test can reach a p of 0.0005. More would be shorter, and so more alike. */
enum { WANTED_STRETCHES = 12, FEWEST_FRAMES = 8 };

#define SHORTEST_MM 10.0

static const VsFrame *view_of(const VsCase *one)
{
    return one->partner ? one->partner : one->frame;
}

static int compare_views(gconstpointer a, gconstpointer b)
{
    const VsFrame *first = a, *second = b;
    const int order = strcmp(first->group, second->group);

    return order ? order : strverscmp(first->image_path, second->image_path);
}

static guint stretches_in(const VsFrame *const *video, guint frames, guint all)
{
    const guint fair_share = ((WANTED_STRETCHES * frames) + (all / 2)) / all;
    guint most = frames / FEWEST_FRAMES;
    gboolean posed = TRUE;
    double length = 0;

    for (guint i = 1; posed && i < frames; i++) {
        posed = video[i - 1]->pose && video[i]->pose;
        length += posed ? vs_pose_distance(video[i - 1]->pose, video[i]->pose) : 0;
    }
    if (posed && length / SHORTEST_MM < most)
        most = (guint)(length / SHORTEST_MM);
    return MAX(MIN(fair_share, most), 1);
}

void vs_cases_cut(VsCases *cases)
{
    g_autoptr(GHashTable) stretch_of = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < cases->count; i++)
        g_hash_table_add(stretch_of, (gpointer)view_of(&cases->list[i]));

    g_autoptr(GPtrArray) sorted = g_hash_table_get_keys_as_ptr_array(stretch_of);

    g_ptr_array_sort_values(sorted, compare_views);

    const VsFrame *const *views = (const VsFrame *const *)sorted->pdata;

    for (guint first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && g_str_equal(views[first]->group, views[end]->group))
            end++;

        const guint count = stretches_in(views + first, end - first, sorted->len);

        for (guint i = first; i < end; i++)
            g_hash_table_insert(
                stretch_of, (gpointer)views[i],
                GUINT_TO_POINTER(cases->stretches + ((i - first) * count / (end - first))));
        cases->stretches += count;
    }
    for (guint i = 0; i < cases->count; i++)
        cases->list[i].stretch =
            GPOINTER_TO_UINT(g_hash_table_lookup(stretch_of, view_of(&cases->list[i])));
}
