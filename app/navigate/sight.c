#include "app/navigate/sight.h"

#include "app/evaluate/cases.h"
#include "app/jobs/job-private.h"
#include "app/jobs/observing.h"
#include "app/navigate/depth-net.h"
#include "app/navigate/view.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* All that is kept for one snapshot. Failures are kept too, so that each is waited for once. */
typedef struct {
    VsProjectSnapshot *snapshot;
    VsAnatomies *anatomies;
    VsPairing *pairing;

    char *depth_stamp, *no_depth;
    VsObserving *depth;
    gboolean trainable;

    /* The last search: in this anatomy, without this path or NULL. */
    const VsAnatomy *anatomy;
    const char *path;
    GPtrArray *searched;
    VsAtlas *atlas;
    char *no_place;
} Kept;

struct _VsNavigator {
    GObject parent_instance;
    VsEngine *engine;
    char *project_folder;
    GMutex turn; /* held by the job that is using these two */
    VsRetrieval *retrieval;
    Kept kept;
};

G_DEFINE_FINAL_TYPE(VsNavigator, vs_navigator, G_TYPE_OBJECT)

static void forget_search(Kept *kept)
{
    g_clear_pointer(&kept->atlas, vs_atlas_free);
    g_clear_pointer(&kept->searched, g_ptr_array_unref);
    g_clear_pointer(&kept->no_place, g_free);
    kept->anatomy = NULL;
}

static void forget(Kept *kept)
{
    forget_search(kept);
    g_clear_pointer(&kept->depth, vs_observing_free);
    g_clear_pointer(&kept->depth_stamp, g_free);
    g_clear_pointer(&kept->no_depth, g_free);
    g_clear_pointer(&kept->pairing, vs_pairing_free);
    g_clear_pointer(&kept->anatomies, vs_anatomies_free);
    g_clear_pointer(&kept->snapshot, vs_project_snapshot_unref);
}

static void vs_navigator_finalize(GObject *object)
{
    VsNavigator *self = VS_NAVIGATOR(object);

    forget(&self->kept);
    g_clear_pointer(&self->retrieval, vs_retrieval_free);
    g_free(self->project_folder);
    g_object_unref(self->engine);
    g_mutex_clear(&self->turn);
    G_OBJECT_CLASS(vs_navigator_parent_class)->finalize(object);
}

static void vs_navigator_class_init(VsNavigatorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = vs_navigator_finalize;
}

static void vs_navigator_init(VsNavigator *self)
{
    g_mutex_init(&self->turn);
}

VsNavigator *vs_navigator_new(VsEngine *engine, const char *project_folder)
{
    VsNavigator *self = g_object_new(VS_TYPE_NAVIGATOR, NULL);

    self->engine = g_object_ref(engine);
    self->project_folder = g_strdup(project_folder);
    return self;
}

static void turn_to(Kept *kept, VsProjectSnapshot *snapshot)
{
    if (kept->snapshot == snapshot)
        return;
    forget(kept);
    kept->snapshot = vs_project_snapshot_ref(snapshot);
    kept->anatomies = vs_anatomies_new(snapshot);
    kept->pairing = vs_pairing_new(snapshot, kept->anatomies);
}

static void renew_depth(VsNavigator *self, VsJob *job)
{
    Kept *kept = &self->kept;
    g_autofree char *stamp = vs_depth_net_stamp(self->project_folder);

    if (!g_set_str(&kept->depth_stamp, stamp))
        return;

    g_autoptr(VsDepthNet) net = vs_depth_net_open(self->project_folder, kept->snapshot);
    g_autoptr(GError) cause = NULL;

    g_clear_pointer(&kept->depth, vs_observing_free);
    if (net->state == VS_SEGMENTER_READY)
        kept->depth = vs_depth_net_load(net, job, self->engine, self->project_folder, NULL, &cause);
    g_set_str(&kept->no_depth, cause ? cause->message : net->reason);
    kept->trainable = !kept->depth && net->state != VS_SEGMENTER_IMPOSSIBLE;
}

/* Fails only if the job is cancelled. */
static gboolean renew_search(VsNavigator *self, VsJob *job, const VsCase *one, GError **error)
{
    Kept *kept = &self->kept;
    const char *path = one->partner ? one->partner->group : NULL;

    if (kept->anatomy == one->anatomy && g_strcmp0(kept->path, path) == 0)
        return TRUE;

    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GError) cause = NULL;
    gboolean own_path;

    forget_search(kept);
    if (path)
        g_hash_table_add(paths, (gpointer)path);
    kept->searched = vs_anatomy_without(one->anatomy, paths, &own_path);
    if (self->retrieval || (self->retrieval = vs_retrieval_new(job, self->engine, &cause)))
        kept->atlas =
            vs_atlas_new(job, self->retrieval, self->project_folder, kept->searched, &cause);
    if (cause && !vs_job_may_continue(job, error))
        return FALSE;
    kept->no_place = cause ? g_strdup(cause->message) : NULL;
    kept->anatomy = one->anatomy;
    kept->path = path;
    return TRUE;
}

typedef struct {
    VsNavigator *navigator;
    VsProjectSnapshot *snapshot;
    VsImage *translation;
    VsCase one;
    VsSight result;
} Look;

static VsPlanes *put_in_frame(const VsPlanes *part, const VsFrame *frame, float around)
{
    VsPlanes *whole = vs_planes_new(frame->size, 1);
    const VsBox view = frame->view;

    for (gsize i = 0; i < vs_planes_pixels(whole); i++)
        whole->values[i] = around;
    for (gsize y = 0; y < (gsize)view.height; y++)
        for (gsize x = 0; x < (gsize)view.width; x++)
            whole->values[((view.y + y) * whole->width) + view.x + x] =
                part->values[(y * part->height / view.height * part->width) +
                             (x * part->width / view.width)];
    return whole;
}

static void compare_depth(Look *look, const VsPlanes *estimate)
{
    const VsFrame *frame = look->one.frame;
    g_autoptr(VsPlanes) truth = vs_depth_read_view(look->one.depth, frame->view, frame->size, NULL);

    if (!truth)
        return;

    g_autoptr(VsPlanes) misses = vs_planes_resize(estimate, vs_planes_size(truth));

    look->result.miss = vs_depth_error(misses, truth);
    for (gsize i = 0; i < vs_planes_pixels(truth); i++)
        misses->values[i] =
            truth->values[i] > 0 ? fabsf(misses->values[i] - truth->values[i]) : NAN;
    look->result.depth_error = put_in_frame(misses, frame, NAN);
}

static gboolean read_depth(Look *look, VsJob *job, GError **error)
{
    const Kept *kept = &look->navigator->kept;
    const VsFrame *frame = look->one.frame;

    renew_depth(look->navigator, job);
    look->result.no_depth = g_strdup(kept->no_depth);
    look->result.trainable = kept->trainable;
    if (!kept->depth)
        return TRUE;

    g_autoptr(VsPlanes) estimate = vs_depth_estimate(kept->depth, look->translation, frame->view,
                                                     vs_box_size(frame->view), error);

    if (!estimate)
        return FALSE;
    look->result.depth = put_in_frame(estimate, frame, 0);
    if (look->one.depth)
        compare_depth(look, estimate);
    return TRUE;
}

static gboolean find_place(Look *look, VsJob *job, GError **error)
{
    VsNavigator *navigator = look->navigator;
    const VsCase *one = &look->one;
    VsSight *result = &look->result;

    if (!one->anatomy) {
        result->no_place = g_strdup(vs_why_no_anatomy(navigator->kept.anatomies));
        return TRUE;
    }
    if (!renew_search(navigator, job, one, error))
        return FALSE;
    result->posed = g_ptr_array_ref(one->anatomy->frames);
    result->no_place = g_strdup(navigator->kept.no_place);
    if (result->no_place)
        return TRUE;
    result->retrieval = vs_retrieval_name(navigator->retrieval);
    if (!vs_atlas_find(navigator->kept.atlas, look->translation, one->frame->view, one->partner,
                       &result->match, error))
        return FALSE;
    if (result->match.frame)
        result->retrieved = vs_frame_read_image(result->match.frame, NULL);
    else
        result->no_place = g_strdup(_("Its anatomy has no posed frame but the paired one."));
    return TRUE;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Look *look = state;
    g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&look->navigator->turn);

    if (!vs_job_may_continue(job, error))
        return FALSE;
    turn_to(&look->navigator->kept, look->snapshot);
    vs_case_pair(look->navigator->kept.pairing, &look->one);
    look->result.partner = look->one.partner;
    look->result.true_pose = look->one.pose;
    if (look->one.partner)
        look->result.partner_image = vs_frame_read_image(look->one.partner, NULL);
    return read_depth(look, job, error) && find_place(look, job, error);
}

static void free_look(gpointer state)
{
    Look *look = state;

    g_clear_pointer(&look->result.partner_image, vs_image_unref);
    g_clear_pointer(&look->result.retrieved, vs_image_unref);
    g_clear_pointer(&look->result.posed, g_ptr_array_unref);
    vs_planes_free(look->result.depth);
    vs_planes_free(look->result.depth_error);
    g_free(look->result.no_depth);
    g_free(look->result.no_place);
    vs_image_unref(look->translation);
    vs_project_snapshot_unref(look->snapshot);
    g_object_unref(look->navigator);
    g_free(look);
}

static const VsJobKind kind = {run, free_look};

VsJob *vs_sight_job_new(VsNavigator *navigator, VsProjectSnapshot *snapshot, const VsFrame *frame,
                        VsImage *translation)
{
    Look *look = g_new(Look, 1);

    *look = (Look){g_object_ref(navigator), vs_project_snapshot_ref(snapshot),
                   vs_image_ref(translation), .one.frame = frame};
    return vs_job_new(&kind, look);
}

const VsSight *vs_sight_job_result(VsJob *job)
{
    return &((Look *)vs_job_state(job, &kind))->result;
}
