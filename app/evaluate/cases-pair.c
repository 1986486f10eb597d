/* Which virtual frame shows what a real one does, and which mesh it was taken in. */
#include "app/datasets/paths.h"
#include "app/evaluate/cases.h"
#include "app/navigate/depth-net.h"
#include "app/navigate/view.h"

#include <math.h>

/* What a table that was rounded to a few decimals still keeps. */
#define SAME_PLACE_MM 0.05
#define SAME_TURN 2e-3
/* Of width over height. */
#define SAME_SHAPE 0.03

struct VsPairing {
    const VsAnatomies *anatomies;
    GHashTable *by_stem; /* arrays of the virtual frames */
    GHashTable *meshes;  /* the digest of each real dataset's, or NULL */
};

static gboolean is_same_pose(const double *a, const double *b)
{
    for (int i = 0; i < VS_POSE_NUMBERS; i++)
        if (fabs(a[i] - b[i]) > (i % 4 == 3 ? SAME_PLACE_MM : SAME_TURN))
            return FALSE;
    return TRUE;
}

static gboolean is_same_shape(VsSize a, VsSize b)
{
    return fabs(((double)a.width * b.height / a.height / b.width) - 1) <= SAME_SHAPE;
}

static const char *mesh_of(const VsPairing *pairing, const VsFrame *real)
{
    if (!g_hash_table_contains(pairing->meshes, real->dataset))
        g_hash_table_insert(pairing->meshes, (gpointer)real->dataset,
                            vs_folder_mesh_digest(real->dataset->folder));
    return g_hash_table_lookup(pairing->meshes, real->dataset);
}

static gboolean may_be_in(const VsPairing *pairing, const VsFrame *real, const VsAnatomy *anatomy)
{
    const char *mesh = mesh_of(pairing, real);

    return !mesh || !anatomy || !anatomy->mesh_digest || g_str_equal(mesh, anatomy->mesh_digest);
}

/* A pose may have been rendered twice. */
static int merit(const VsFrame *real, const VsFrame *virtual)
{
    g_autofree char *first = vs_path_stem(real->image_path);
    g_autofree char *second = vs_path_stem(virtual->image_path);

    return 1 + (2 * (real->split == virtual->split)) + g_str_equal(first, second);
}

static const VsFrame *partner_by_pose(const VsPairing *pairing, const VsFrame *real)
{
    const VsFrame *best = NULL;

    for (guint i = 0; real->pose && i < pairing->anatomies->list->len; i++) {
        const VsAnatomy *anatomy = pairing->anatomies->list->pdata[i];
        const guint count = may_be_in(pairing, real, anatomy) ? anatomy->frames->len : 0;

        for (guint k = 0; k < count; k++) {
            const VsFrame *virtual = anatomy->frames->pdata[k];

            if (is_same_pose(real->pose, virtual->pose) &&
                is_same_shape(real->size, virtual->size) &&
                (!best || merit(real, virtual) > merit(real, best)))
                best = virtual;
        }
    }
    return best;
}

/* Names such as 000001 are everywhere, so one counts only if nothing speaks against it. */
static const VsFrame *partner_by_name(const VsPairing *pairing, const VsFrame *real)
{
    g_autofree char *stem = vs_path_stem(real->image_path);
    const GPtrArray *namesakes = g_hash_table_lookup(pairing->by_stem, stem);
    const VsFrame *found[2] = {NULL};
    guint counts[2] = {0};

    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const VsFrame *virtual = namesakes->pdata[i];
        const gboolean same_video = g_str_equal(virtual->group, real->group);

        if (virtual->split == real->split && !(virtual->pose && real->pose) &&
            is_same_shape(real->size, virtual->size) &&
            may_be_in(pairing, real, vs_anatomy_of_frame(pairing->anatomies, virtual))) {
            found[same_video] = virtual;
            counts[same_video]++;
        }
    }

    const gboolean by_video = counts[TRUE] > 0;

    return counts[by_video] == 1 ? found[by_video] : NULL;
}

static const VsAnatomy *anatomy_of(const VsPairing *pairing, const VsCase *one)
{
    const VsAnatomies *anatomies = pairing->anatomies;
    const VsAnatomy *anatomy = vs_anatomy_of_frame(anatomies, one->partner);

    if (!anatomy)
        anatomy = vs_anatomy_of_mesh(anatomies, mesh_of(pairing, one->frame));
    if (!anatomy && anatomies->list->len == 1 &&
        may_be_in(pairing, one->frame, anatomies->list->pdata[0]))
        anatomy = anatomies->list->pdata[0];
    return anatomy;
}

void vs_case_pair(const VsPairing *pairing, VsCase *one)
{
    one->partner = partner_by_pose(pairing, one->frame);
    if (!one->partner) {
        one->partner = partner_by_name(pairing, one->frame);
        one->by_name = one->partner != NULL;
    }
    if (vs_frame_has_depth_in_mm(one->frame))
        one->depth = one->frame;
    else if (one->partner && vs_frame_has_depth_in_mm(one->partner))
        one->depth = one->partner;
    one->pose = !one->frame->pose && one->partner ? one->partner->pose : one->frame->pose;
    one->anatomy = anatomy_of(pairing, one);
}

VsPairing *vs_pairing_new(const VsProjectSnapshot *snapshot, const VsAnatomies *anatomies)
{
    const GPtrArray *virtual = snapshot->domains[VS_SYNTHETIC].frames;
    GHashTable *by_stem =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    VsPairing *pairing = g_new(VsPairing, 1);

    *pairing = (VsPairing){anatomies, by_stem, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (guint i = 0; i < virtual->len; i++) {
        VsFrame *frame = virtual->pdata[i];
        g_autofree char *stem = vs_path_stem(frame->image_path);

        if (!g_hash_table_contains(by_stem, stem))
            g_hash_table_insert(by_stem, g_strdup(stem), g_ptr_array_new());
        if (!frame->left_out)
            g_ptr_array_add(g_hash_table_lookup(by_stem, stem), frame);
    }
    return pairing;
}

void vs_pairing_free(VsPairing *pairing)
{
    g_hash_table_unref(pairing->by_stem);
    g_hash_table_unref(pairing->meshes);
    g_free(pairing);
}

VsBox vs_partner_view(const VsCase *one)
{
    return vs_box_rescaled(one->frame->view, one->frame->size, one->partner->size);
}
