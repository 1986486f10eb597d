#include "app/jobs/frames.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/jobs/job-private.h"
#include "app/project/staging.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

enum { MOST_THREADS = 16, HASH_LENGTH = 8 };

static void report_reading(guint done, guint total, gpointer job)
{
    vs_job_report(job, _("Reading megabytes of video"), done, total);
}

VsFramePlan *vs_plan_frames(VsJob *job, const char *path, const VsSelection *selection,
                            GError **error)
{
    g_autoptr(VsSelection) own = vs_selection_copy(selection);
    g_autofree char *absolute = vs_path_absolute(path);
    VsScanMonitor monitor = {vs_job_cancellable(job), report_reading, .data = job};

    if (own->footage && !g_str_equal(own->footage->path, absolute))
        g_clear_pointer(&own->footage, vs_footage_unref);
    if (!own->footage)
        own->footage = vs_footage_read(path, &monitor, error);
    return own->footage ? vs_frame_plan_new(own, error) : NULL;
}

typedef struct {
    VsFrameSource *source;
    const char *folder;
} Cutting;

static gboolean cut_frame(G_GNUC_UNUSED guint index, gpointer data, GError **error)
{
    const Cutting *cutting = data;
    g_auto(VsVideoFrame) frame = {0};

    if (!vs_frame_source_next(cutting->source, &frame, error))
        return FALSE;
    if (!frame.image)
        return TRUE;

    g_autofree char *folder = g_build_filename(cutting->folder, frame.pick->clip->place, NULL);
    g_autofree char *name = vs_clip_frame_name(frame.pick->clip, frame.number);
    g_autofree char *path = g_strconcat(folder, "/", name, ".png", NULL);

    return vs_file_make_folder(folder, error) && vs_image_write(frame.image, path, error);
}

void vs_announce_masking(VsJob *job, const VsFramePlan *plan)
{
    const VsSelection *selection = plan->selection;

    for (guint i = 0; i < plan->picks->len; i++) {
        const VsPick *pick = &g_array_index(plan->picks, VsPick, i);
        const char *label = vs_file_label(pick->clip->video->path);

        if (pick->numbers->len == 0)
            continue;
        if (selection->mask_text && pick->clip->backdrop.text->len > 0)
            vs_job_note(job, _("Burnt-in text is masked in %s"), label);
        if (selection->drop_out_of_body && !selection->real && pick->clip->rendered)
            vs_job_note(job, _("%s looks rendered, so no frame is taken for out of body"), label);
    }
}

gboolean vs_announce_frames(VsJob *job, const VsFramePlan *plan, const char *out, GError **error)
{
    g_autofree char *cost = vs_frame_plan_text(plan);

    if (!vs_frame_plan_check(plan, plan->bytes, out, error))
        return FALSE;
    vs_job_note(job, "%s", cost);
    vs_announce_masking(job, plan);
    return TRUE;
}

static gboolean cut(VsJob *job, VsFramePlan *plan, const VsStaging *staging, guint *fates,
                    GError **error)
{
    g_autoptr(VsFrameSource) source = vs_frame_source_new(plan);
    Cutting cutting = {source, vs_staging_folder(staging)};
    VsJobItems items = {_("Cutting frames"), plan->frames,
                        MIN(g_get_num_processors() + 1, MOST_THREADS), cut_frame, &cutting};

    return vs_job_spread(job, &vs_alone, &items, error) &&
           vs_frame_source_tally(source, fates, error);
}

/* Moves all that is in the folder `from` to the same place under `to`. */
static gboolean merge(const char *from, const char *to, GError **error)
{
    g_auto(GStrv) names = vs_folder_names(from);

    for (char **name = names; *name; name++) {
        g_autofree char *source = g_build_filename(from, *name, NULL);
        g_autofree char *target = g_build_filename(to, *name, NULL);

        if (!(g_file_test(target, G_FILE_TEST_IS_DIR) ? merge : vs_file_rename)(source, target,
                                                                                error))
            return FALSE;
    }
    return TRUE;
}

static char *folder_in_project(const char *path, gboolean real, const char *project_folder)
{
    g_autofree char *source = vs_path_real(path), *stem = vs_path_stem(source);
    g_autofree char *key = g_strconcat(real ? "real " : "synthetic ", source, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_autoptr(GHashTable) names = vs_name_set_new();
    g_autofree char *name = vs_name_set_claim(names, stem);

    /* With the hash in front and a word behind, no name can say a split or a kind of content. */
    return g_strdup_printf("%s/frames/%.*s-%s-cut", project_folder, HASH_LENGTH, hash, name);
}

static void tell_outcome(VsJob *job, const VsFramePlan *plan, const guint *fates)
{
    g_autofree char *dropped = vs_fates_text(fates, FALSE);

    if (dropped)
        vs_job_note(job, "%s", dropped);
    for (guint i = 0; i < plan->problems->len; i++) {
        const VsProblem *problem = plan->problems->pdata[i];

        vs_job_note(job, "%s: %s", vs_file_label(problem->path), problem->cause);
    }
}

char *vs_cut_into_project(VsJob *job, const char *path, const VsSelection *selection, gboolean real,
                          const char *project_folder, GError **error)
{
    g_autoptr(VsSelection) own =
        selection ? vs_selection_copy(selection) : vs_selection_new_for_training();

    own->real = real;
    own->drop_out_of_body &= real;

    g_autofree char *folder = folder_in_project(path, real, project_folder);
    g_autofree char *draft = g_strconcat(folder, "-new", NULL);
    g_autoptr(VsFramePlan) plan = vs_plan_frames(job, path, own, error);
    g_autoptr(VsStaging) staging =
        plan && vs_announce_frames(job, plan, folder, error) ? vs_staging_new(draft, error) : NULL;
    guint fates[VS_FATE_COUNT];

    if (!staging || !cut(job, plan, staging, fates, error) || !vs_file_make_folder(folder, error) ||
        !merge(vs_staging_folder(staging), folder, error))
        return NULL;
    tell_outcome(job, plan, fates);
    return g_steal_pointer(&folder);
}

char *vs_fates_text(const guint *fates, gboolean blackened)
{
    const char *reasons[] = {[VS_FATE_DAMAGED] = _("damaged"),
                             [VS_FATE_BLANK] = _("blank"),
                             [VS_FATE_OUT_OF_BODY] = _("likely out of body"),
                             [VS_FATE_DUPLICATE] = _("nearly the same as the one before")};
    g_autoptr(GString) list = g_string_new(NULL);

    for (VsFate fate = VS_FATE_KEPT + 1; fate < VS_FATE_COUNT; fate++)
        if (fates[fate] > 0 && !(blackened && fate == VS_FATE_OUT_OF_BODY))
            g_string_append_printf(list, "%s%u %s", list->len ? ", " : "", fates[fate],
                                   reasons[fate]);

    guint black = blackened ? fates[VS_FATE_OUT_OF_BODY] : 0;
    g_autoptr(GString) text = g_string_new(NULL);

    if (list->len > 0)
        g_string_printf(text, _("Frames left out: %s"), list->str);
    if (list->len > 0 && black > 0)
        g_string_append(text, ". ");
    if (black > 0)
        g_string_append_printf(text, _("Frames made black, as likely out of body: %u"), black);
    return text->len > 0 ? g_strdup(text->str) : NULL;
}

typedef struct {
    char *path, *out;
    VsSelection *selection;
    VsFramesResult result;
} Frames;

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Frames *frames = state;
    g_autoptr(VsStaging) staging = NULL;

    if (frames->out && !(staging = vs_staging_new(frames->out, error)))
        return FALSE;

    VsFramePlan *plan = frames->result.plan =
        vs_plan_frames(job, frames->path, frames->selection, error);

    if (!plan || !staging)
        return plan != NULL;
    if (!vs_announce_frames(job, plan, frames->out, error) ||
        !cut(job, plan, staging, frames->result.fates, error))
        return FALSE;

    g_auto(GStrv) names = vs_folder_names(vs_staging_folder(staging));

    return vs_staging_publish(staging, names[0], error);
}

static void free_frames(gpointer state)
{
    Frames *frames = state;

    g_clear_pointer(&frames->result.plan, vs_frame_plan_free);
    vs_selection_free(frames->selection);
    g_free(frames->path);
    g_free(frames->out);
    g_free(frames);
}

static const VsJobKind kind = {run, free_frames};

VsJob *vs_frames_job_new(const char *path, const VsSelection *selection, const char *out)
{
    Frames *frames = g_new0(Frames, 1);

    frames->path = g_strdup(path);
    frames->out = g_strdup(out);
    frames->selection = vs_selection_copy(selection);
    return vs_job_new(&kind, frames);
}

const VsFramesResult *vs_frames_job_result(VsJob *job)
{
    return &((Frames *)vs_job_state(job, &kind))->result;
}
