#include "app/distortion/distortion-job.h"

#include "app/jobs/job-private.h"
#include "app/project/outside.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsEngine *engine;
    char *project, *run, *out;
    VsScoring what;
    float threshold;
    VsDistortionResult result;
} Distortion;

static char *map_path(const Distortion *self, const VsFrame *frame)
{
    return g_strconcat(self->out, "/", frame->name, ".png", NULL);
}

static gboolean check_out(const Distortion *self, VsProject *project, VsProjectSnapshot *snapshot,
                          GError **error)
{
    g_autoptr(VsBasis) basis = vs_basis_of_run(project, snapshot, self->run, error);
    g_autoptr(GPtrArray) frames = basis ? vs_scoring_frames(basis, self->what, error) : NULL;

    if (!frames || !vs_snapshot_check_outside(snapshot, self->out, error))
        return FALSE;
    if (g_file_test(self->out, G_FILE_TEST_IS_REGULAR))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is a file; name a folder"),
                       vs_file_label(self->out));
    for (guint i = 0; i < frames->len; i++) {
        g_autofree char *path = map_path(self, frames->pdata[i]);

        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s exists, and is never overwritten; name another folder"),
                           vs_file_label(path));
    }
    return TRUE;
}

static gboolean write_map(guint index, gpointer data, GError **error)
{
    const Distortion *self = data;
    const VsFindings *findings = self->result.findings;
    const VsScoredFrame *scored = g_array_index(findings->frames, VsFinding, index).scored;
    g_autoptr(VsDistortion) maps = vs_scores_read_maps(findings->scores, scored, error);

    if (!maps)
        return FALSE;

    g_autofree char *path = map_path(self, scored->frame);
    g_autofree guint8 *levels = vs_map_enlarge(maps, self->what.signal, scored->frame->size);
    const VsRaster raster = {
        .size = scored->frame->size, .channels = 1, .sample_size = 1, .samples = levels};

    return vs_raster_write(&raster, path, error);
}

static gboolean write_maps(VsJob *job, Distortion *self, GError **error)
{
    enum { MOST_THREADS = 8 };
    const VsJobItems items = {_("Writing the maps"), self->result.findings->frames->len,
                              MIN(g_get_num_processors() + 1, MOST_THREADS), write_map, self};

    return vs_file_make_folder(self->out, error) && vs_job_spread(job, &vs_alone, &items, error);
}

static void count_the_rest(Distortion *self, const VsScores *scores, const GPtrArray *asked)
{
    const VsBasis *basis = vs_scores_basis(scores);
    const GPtrArray *all = basis->snapshot->domains[basis->source].frames;

    for (guint i = 0; i < all->len; i++) {
        const VsFrame *frame = all->pdata[i];

        self->result.passed_over += !self->what.has_split || frame->split == self->what.split;
    }
    self->result.passed_over -= asked->len;
    for (guint i = 0; i < asked->len; i++) {
        const VsScoredFrame *scored = vs_scores_entry(scores, asked->pdata[i]);

        if (scored->failure)
            g_ptr_array_add(self->result.failed, (gpointer)scored);
    }
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Distortion *self = state;
    g_autoptr(VsProject) project = vs_project_open(self->project, error);
    g_autoptr(VsProjectSnapshot) snapshot = project ? vs_project_snapshot(project, error) : NULL;

    if (!snapshot || (self->out && !check_out(self, project, snapshot, error)))
        return FALSE;

    g_autoptr(VsScores) scores =
        vs_score_run(job, self->engine, project, snapshot, self->run, self->what, error);
    g_autoptr(GPtrArray) asked =
        scores ? vs_scoring_frames(vs_scores_basis(scores), self->what, error) : NULL;

    if (!asked)
        return FALSE;
    count_the_rest(self, scores, asked);
    if (self->result.failed->len == asked->len)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("No frame could be scored. %s"),
                       ((const VsScoredFrame *)self->result.failed->pdata[0])->failure);
    self->result.findings =
        vs_findings_new(scores, asked, (VsReading){self->what.signal, self->threshold},
                        vs_job_cancellable(job), error);
    return self->result.findings && (!self->out || write_maps(job, self, error));
}

static void free_distortion(gpointer state)
{
    Distortion *self = state;

    g_object_unref(self->engine);
    g_free(self->project);
    g_free(self->run);
    g_free(self->out);
    g_clear_pointer(&self->result.findings, vs_findings_free);
    g_ptr_array_unref(self->result.failed);
    g_free(self);
}

static const VsJobKind kind = {run, free_distortion};

VsJob *vs_distortion_job_new(VsEngine *engine, VsDistortionRequest request)
{
    Distortion *self = g_new(Distortion, 1);

    *self =
        (Distortion){.engine = g_object_ref(engine),
                     .project = g_strdup(request.project),
                     .run = g_strdup(request.run),
                     .out = g_strdup(request.out),
                     .what = request.what,
                     .threshold = request.threshold > 0 ? request.threshold : VS_DISTORTION_LIMIT,
                     .result.failed = g_ptr_array_new()};
    return vs_job_new(&kind, self);
}

const VsDistortionResult *vs_distortion_job_result(VsJob *job)
{
    return &((Distortion *)vs_job_state(job, &kind))->result;
}
