#include "app/jobs/readings.h"

#include "app/project/run-pushes.h"
#include "app/project/thinning.h"

#include <math.h>

static gboolean has_same_terms(const VsProbeReading *reading, const VsRunMonitor *record)
{
    gboolean same = reading->terms->len == record->terms->len;

    for (guint i = 0; same && i < record->terms->len; i++)
        same = g_str_equal(g_array_index(reading->terms, VsTermReading, i).name,
                           g_array_index(record->terms, VsMeasuredTerm, i).name);
    return same;
}

static void start_anew(const VsProbeReading *reading, VsRunMonitor *record)
{
    g_array_set_size(record->shares, 0);
    g_array_set_size(record->terms, 0);
    for (guint i = 0; i < reading->terms->len; i++) {
        const VsTermReading *read = &g_array_index(reading->terms, VsTermReading, i);
        const VsMeasuredTerm term = {g_strdup(read->name), g_strdup(read->weight),
                                     read->maps != NULL};

        g_array_append_val(record->terms, term);
    }
}

static void make_room(GArray *shares)
{
    int steps[VS_MAX_SHARE_POINTS];

    if (shares->len < VS_MAX_SHARE_POINTS)
        return;
    for (guint i = 0; i < VS_MAX_SHARE_POINTS; i++)
        steps[i] = g_array_index(shares, VsSharePoint, i).step;
    g_array_remove_index(shares, vs_most_crowded_step(steps, VS_MAX_SHARE_POINTS, 0));
}

gboolean vs_reading_add_shares(const VsProbeReading *reading, int step, VsRunMonitor *record)
{
    VsSharePoint point = {.step = step, .total = reading->total};
    double sum = point.total;

    for (guint i = 0; i < reading->terms->len; i++)
        sum += point.norms[i] = g_array_index(reading->terms, VsTermReading, i).norm;
    if (!isfinite(sum))
        return FALSE;
    if (!has_same_terms(reading, record))
        start_anew(reading, record);
    make_room(record->shares);
    g_array_append_val(record->shares, point);
    return TRUE;
}

static void scale_to_hardest(GPtrArray *maps)
{
    float hardest = G_MINFLOAT;

    for (guint frame = 0; frame < maps->len; frame++) {
        const VsPlanes *map = maps->pdata[frame];

        for (gsize i = 0; i < vs_planes_pixels(map); i++)
            hardest = fmaxf(hardest, map->values[i]);
    }
    for (guint frame = 0; frame < maps->len; frame++) {
        VsPlanes *map = maps->pdata[frame];

        for (gsize i = 0; i < vs_planes_pixels(map); i++)
            map->values[i] /= hardest;
    }
}

gboolean vs_reading_write_pushes(VsProbeReading *reading, int step, const char *run_folder,
                                 GError **error)
{
    g_autoptr(GArray) pushes = g_array_new(FALSE, FALSE, sizeof(VsPush));

    for (guint i = 0; i < reading->terms->len; i++) {
        const VsTermReading *term = &g_array_index(reading->terms, VsTermReading, i);

        if (!term->maps)
            continue;
        scale_to_hardest(term->maps);
        for (guint frame = 0; frame < term->maps->len; frame++)
            g_array_append_vals(pushes, &(VsPush){term->name, frame, term->maps->pdata[frame]}, 1);
    }
    return vs_pushes_write(run_folder, step, pushes, error);
}
