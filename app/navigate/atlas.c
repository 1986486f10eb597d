#include "app/navigate/atlas.h"

#include "app/evaluate/sample.h"
#include "app/jobs/job-private.h"
#include "app/jobs/observing.h"
#include "app/navigate/anatomy.h"
#include "app/pretrained/pretrained.h"
#include "app/project/digest.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"
#include "engine/retrieve/place.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define WEIGHTS "resnet18"
#define PLACES "places"

enum { PLACE_FLOATS = sizeof(VsPlace) / sizeof(float) };

struct VsRetrieval {
    VsObserving *net;
    const char *name;
    char *identity;
};

VsRetrieval *vs_retrieval_new(VsJob *job, VsEngine *engine, GError **error)
{
    g_autoptr(VsTensorSet) weights = vs_pretrained_load(job, WEIGHTS, error);
    VsObserving *net = weights ? vs_observing_new_at(engine, "f32", vs_observe_place, weights,
                                                     (VsSize){VS_PLACE_SIDE, VS_PLACE_SIDE}, error)
                               : NULL;

    if (!net)
        return NULL;

    g_autofree char *digest = vs_pretrained_identity(WEIGHTS);
    VsRetrieval *retrieval = g_new(VsRetrieval, 1);

    *retrieval = (VsRetrieval){net,
                               vs_tensor_set_text(weights, VS_STAND_IN_KEY)
                                   ? _("ResNet-18 (stand-in) and rings")
                                   : _("ResNet-18 and rings"),
                               g_strconcat("rings " VS_VERSION " ", digest, NULL)};
    return retrieval;
}

void vs_retrieval_free(VsRetrieval *retrieval)
{
    vs_observing_free(retrieval->net);
    g_free(retrieval->identity);
    g_free(retrieval);
}

const char *vs_retrieval_name(const VsRetrieval *retrieval)
{
    return retrieval->name;
}

const char *vs_retrieval_identity(const VsRetrieval *retrieval)
{
    return retrieval->identity;
}

static gboolean describe(const VsRetrieval *retrieval, const VsImage *image, VsBox view,
                         VsPlace *place, GError **error)
{
    g_autoptr(VsPlanes) features = vs_observing_run_box(retrieval->net, image, view, error);

    if (features)
        memcpy(place->features, features->values, sizeof place->features);
    return features && vs_rings_of(image, view, &place->rings, error);
}

struct VsAtlas {
    const VsRetrieval *retrieval;
    const GPtrArray *frames;
    VsTensorSet *storage;
    VsPlace *places; /* in that */
    float mean[VS_PLACE_FEATURES];
};

static gboolean describe_frame(guint index, gpointer data, GError **error)
{
    const VsAtlas *atlas = data;
    const VsFrame *frame = atlas->frames->pdata[index];
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);

    return image && describe(atlas->retrieval, image, frame->view, &atlas->places[index], error);
}

static char *cache_path(const VsAtlas *atlas, const char *project_folder)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

    vs_checksum_add(checksum, "%s", atlas->retrieval->identity);
    for (guint i = 0; i < atlas->frames->len; i++)
        vs_checksum_add_frame(checksum, atlas->frames->pdata[i], VS_FRAME_PICTURE);
    return g_strconcat(project_folder, "/cache/atlas/", g_checksum_get_string(checksum),
                       ".safetensors", NULL);
}

static gboolean recall(VsAtlas *atlas, const char *path)
{
    g_autoptr(VsTensorSet) stored = vs_weights_read(path, NULL);
    const VsTensor *places = stored ? vs_tensor_set_find(stored, PLACES) : NULL;

    if (!places || places->count != (gsize)atlas->frames->len * PLACE_FLOATS)
        return FALSE;
    atlas->places = (VsPlace *)places->data;
    atlas->storage = g_steal_pointer(&stored);
    return TRUE;
}

static gboolean survey(VsAtlas *atlas, VsJob *job, const char *path, GError **error)
{
    const VsJobItems items = {_("Looking at the virtual frames"), atlas->frames->len,
                              g_get_num_processors() + 1, describe_frame, atlas};
    g_autofree char *folder = g_path_get_dirname(path);

    atlas->storage = vs_tensor_set_new();

    const VsTensor *places =
        vs_tensor_set_add(atlas->storage, PLACES, 2, (gint64[]){items.count, PLACE_FLOATS}, error);

    if (!places)
        return FALSE;
    atlas->places = (VsPlace *)places->data;
    if (!vs_job_spread(job, &vs_alone, &items, error))
        return FALSE;
    /* A project that cannot be written to only does without its cache. */
    if (vs_file_make_folder(folder, NULL))
        vs_weights_write(atlas->storage, path, NULL);
    return TRUE;
}

VsAtlas *vs_atlas_new(VsJob *job, VsRetrieval *retrieval, const char *project_folder,
                      GPtrArray *frames, GError **error)
{
    VsAtlas *atlas = g_new(VsAtlas, 1);

    *atlas = (VsAtlas){retrieval, .frames = frames};

    g_autofree char *path = cache_path(atlas, project_folder);

    if (!recall(atlas, path) && !survey(atlas, job, path, error)) {
        vs_atlas_free(atlas);
        return NULL;
    }
    vs_places_mean(atlas->places, frames->len, atlas->mean);
    for (guint i = 0; i < frames->len; i++)
        vs_place_centre(&atlas->places[i], atlas->mean);
    return atlas;
}

void vs_atlas_free(VsAtlas *atlas)
{
    vs_tensor_set_free(atlas->storage);
    g_free(atlas);
}

static void roll(const double *pose, double turn, double *rolled)
{
    memcpy(rolled, pose, VS_POSE_NUMBERS * sizeof *pose);
    for (int row = 0; row < VS_POSE_NUMBERS; row += 4) {
        rolled[row] = (pose[row] * cos(turn)) + (pose[row + 1] * sin(turn));
        rolled[row + 1] = (pose[row + 1] * cos(turn)) - (pose[row] * sin(turn));
    }
}

gboolean vs_atlas_find(const VsAtlas *atlas, const VsImage *image, VsBox view,
                       const VsFrame *except, VsMatch *match, GError **error)
{
    const VsFrame *const *frames = (const VsFrame *const *)atlas->frames->pdata;
    VsPlace place;

    if (!describe(atlas->retrieval, image, view, &place, error))
        return FALSE;
    vs_place_centre(&place, atlas->mean);

    double *scores = g_new(double, atlas->frames->len);

    *match = (VsMatch){.score = -INFINITY, .margin = NAN};
    for (guint i = 0; i < atlas->frames->len; i++) {
        double turn;

        scores[i] = vs_place_match(&place, &atlas->places[i], &turn);
        if (frames[i] != except && scores[i] > match->score) {
            match->frame = frames[i];
            match->score = scores[i];
            roll(frames[i]->pose, turn, match->pose);
        }
    }
    for (guint i = 0; match->frame && i < atlas->frames->len; i++)
        if (frames[i] != except &&
            vs_pose_distance(frames[i]->pose, match->pose) > VS_REGISTERED_MM)
            match->margin = fmin(match->margin, match->score - scores[i]);
    g_free(scores);
    return TRUE;
}
