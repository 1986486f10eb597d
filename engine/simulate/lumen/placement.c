#include "engine/simulate/lumen/placement.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

enum { SAMPLED_POSES = 64 };

/* In millimetres. */
static const float THINNEST = 1.8f, WIDEST = 150, SHORTEST = 8, LONGEST = 3000, LEAST_TRAVEL = 0.3f;
/* An adult's organ in centimetres stays below both, and in millimetres only a small piece does. */
static const float DOUBTFUL_CALIBRE = 6, DOUBTFUL_EXTENT = 60;

static const struct {
    const char *name;
    float millimetres;
} UNITS[] = {{"mm", 1}, {"cm", 10}, {"m", 1000}, {"um", 0.001f}, {"in", 25.4f}};

gboolean vs_unit_parse(const char *name, float *millimetres, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        if (g_ascii_strcasecmp(name, UNITS[i].name) == 0) {
            *millimetres = UNITS[i].millimetres;
            return TRUE;
        }
    }
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("There is no unit “%s”; choose mm, cm, m, um or in"), name);
}

/* A stray island may lie far off, so a lumen's length has no upper limit. */
static gboolean is_plausible(float extent, float calibre)
{
    return extent >= SHORTEST &&
           (calibre > 0 ? calibre >= THINNEST && calibre <= WIDEST : extent <= LONGEST);
}

static gboolean is_doubtful(float extent, float calibre)
{
    return calibre > 0 && calibre < DOUBTFUL_CALIBRE && extent < DOUBTFUL_EXTENT;
}

VsWall *vs_wall_from_mesh(const VsMesh *mesh, float stated_mm, GError **error)
{
    float unit_mm = stated_mm > 0 ? stated_mm : 1;
    g_autoptr(VsMesh) welded = vs_mesh_weld(mesh, unit_mm);
    float extent = vs_mesh_extent(welded);

    if (welded->triangles->len == 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The mesh is empty: no triangle has an area"));
        return NULL;
    }

    g_autoptr(VsWall) wall = vs_wall_new(g_steal_pointer(&welded));

    gboolean possible = is_plausible(extent, wall->calibre);

    if (possible && (stated_mm > 0 || !is_doubtful(extent, wall->calibre)))
        return g_steal_pointer(&wall);

    g_autofree char *advice = g_strdup(_("Name it with --units"));

    for (gsize i = G_N_ELEMENTS(UNITS); i-- > 0;) {
        float scale = UNITS[i].millimetres / unit_mm;

        if (is_plausible(extent * scale, wall->calibre * scale) &&
            !is_doubtful(extent * scale, wall->calibre * scale)) {
            g_free(advice);
            advice = g_strdup_printf(_("With --units %s it would be %.0f mm long"), UNITS[i].name,
                                     extent * scale);
        }
    }
    vs_fail(error, VS_ERROR_BAD_INPUT,
            _("The unit seems wrong: the mesh is %g mm long, with passages of %.3g mm. %s%s"),
            extent, wall->calibre, advice,
            possible ? _(". If it is that small, give --units mm") : "");
    return NULL;
}

static VsPose read_pose(const GArray *given, guint index, VsPoseReading reading)
{
    const VsPose *from = &g_array_index(given, VsPose, index);
    VsPose pose = *from;

    for (int row = 0; row < 3; row++) {
        float sign = reading.other_axes && row < 2 ? -1 : 1, inverse = 0;

        for (int i = 0; i < 3; i++) {
            pose.rotation[row][i] =
                sign * (reading.inverted ? from->rotation[i][row] : from->rotation[row][i]);
            inverse -= from->rotation[i][row] * from->position[i];
        }
        pose.position[row] =
            sign * reading.unit_mm * (reading.inverted ? inverse : from->position[row]);
    }
    return pose;
}

/* A mere piece of a wall has no inside, and need only be in view. */
static gboolean is_inside(const VsWall *wall, const VsPose *pose)
{
    VsVec place = vs_pose_place(pose), ahead = vs_pose_turn(pose, vs_vec(0, 0, 1));
    int side = 0;

    return wall->calibre > 0 ? vs_wall_surrounds(wall, place, &side)
                             : isfinite(vs_tracer_cast(wall->tracer, place, ahead).distance);
}

/* The share of a sample that is inside. `travel` gets how far it strays from the first pose. */
static float measure_fit(const VsWall *wall, const GArray *given, VsPoseReading reading,
                         float *travel)
{
    guint count = MIN(given->len, SAMPLED_POSES), inside = 0;
    VsPose first = read_pose(given, 0, reading);

    *travel = 0;
    for (guint i = 0; i < count; i++) {
        VsPose pose = read_pose(given, i * given->len / count, reading);

        inside += is_inside(wall, &pose);
        *travel = MAX(*travel, vs_length(vs_pose_place(&pose) - vs_pose_place(&first)));
    }
    return (float)inside / count;
}

/* Says which other reading puts the poses inside, and makes them travel. NULL if none does. */
static char *find_better_reading(const VsWall *wall, const GArray *given, VsPoseReading reading)
{
    for (guint variant = 0; variant < 4 * G_N_ELEMENTS(UNITS); variant++) {
        gsize unit = variant % G_N_ELEMENTS(UNITS), turn = variant / G_N_ELEMENTS(UNITS);
        VsPoseReading other = {UNITS[unit].millimetres, reading.other_axes != (turn % 2 == 1),
                               reading.inverted != (turn >= 2)};
        float travel, fit = measure_fit(wall, given, other, &travel);
        g_autofree char *in_unit =
            g_strdup_printf(_(" with the unit %s (--pose-units)"), UNITS[unit].name);
        gboolean rescaled = other.unit_mm != reading.unit_mm;

        /* Shrunk to a point, any poses fit a lumen that holds the origin. */
        if (fit >= 0.9f && (!rescaled || travel > 0.1f * wall->calibre + LEAST_TRAVEL))
            return g_strdup_printf(_("They fit%s%s%s"), rescaled ? in_unit : "",
                                   turn % 2 ? _(" with LPS and RAS swapped (--pose-axes)") : "",
                                   turn >= 2 ? _(" when inverted (--invert-poses)") : "");
    }
    return NULL;
}

GArray *vs_poses_place(const VsWall *wall, const GArray *given, VsPoseReading reading,
                       guint *outside, GError **error)
{
    g_autoptr(GArray) poses = g_array_new(FALSE, FALSE, sizeof(VsPose));
    float travel, fit = measure_fit(wall, given, reading, &travel);
    gboolean huddled = given->len > 2 && travel > 0 && travel < LEAST_TRAVEL;
    g_autofree char *better =
        fit < 0.5f || huddled ? find_better_reading(wall, given, reading) : NULL;

    *outside = 0;
    for (guint i = 0; i < given->len; i++) {
        VsPose pose = read_pose(given, i, reading);

        *outside += !is_inside(wall, &pose);
        g_array_append_val(poses, pose);
    }
    if (fit < 0.5f)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%u of its %u poses are outside the lumen. %s"),
                *outside, given->len,
                better ? better
                       : _("Check their unit and axes, and that they belong to this mesh"));
    else if (better)
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("The unit seems wrong: all its poses lie within %.2g mm. %s"), travel, better);
    else
        return g_steal_pointer(&poses);
    return NULL;
}
