#include "app/evaluate/viewer.h"

#include "app/jobs/job-private.h"
#include "app/navigate/view.h"
#include "app/project/run.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsTranslations *translations;
    gboolean real;      /* the frames are, so they may have a border */
    GPtrArray *viewers; /* that have to see them */
    GPtrArray *frames;  /* of all of their samples, each once */
} Showing;

static void free_viewer(gpointer viewer)
{
    ((VsViewer *)viewer)->free(viewer);
}

GPtrArray *vs_viewers_new(void)
{
    return g_ptr_array_new_with_free_func(free_viewer);
}

static VsImage *translate(const Showing *showing, const VsFrame *frame, GError **error)
{
    if (!showing->real || vs_translations_are_imported(showing->translations))
        return vs_translations_read(showing->translations, frame, NULL, error);

    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);

    return image ? vs_translate_view(showing->translations, image, frame->view, error) : NULL;
}

static gboolean show_frame(guint index, gpointer data, GError **error)
{
    const Showing *showing = data;
    const VsFrame *frame = showing->frames->pdata[index];
    g_autoptr(VsImage) image = translate(showing, frame, error);

    for (guint i = 0; image && i < showing->viewers->len; i++) {
        VsViewer *viewer = showing->viewers->pdata[i];
        guint place;

        if (g_ptr_array_find(viewer->sample->frames, frame, &place) &&
            !viewer->see(viewer, place, image, error))
            return FALSE;
    }
    return image != NULL;
}

static VsTranslations *load(const VsEvaluation *evaluation, const VsContender *contender,
                            GError **error)
{
    g_autofree char *folder = vs_run_folder(vs_project_folder(evaluation->project), contender->run);
    g_autoptr(VsTranslations) loaded = vs_translations_open_from(
        evaluation->engine, folder, VS_NEWEST_MODEL, vs_evaluation_source(evaluation), error);

    return loaded &&
                   vs_contender_check_unchanged(contender, vs_translations_identity(loaded), error)
               ? g_steal_pointer(&loaded)
               : NULL;
}

static gboolean show_contender(VsEvaluation *evaluation, GPtrArray *viewers, guint column,
                               GError **error)
{
    const VsContender *contender = vs_contender(evaluation, column);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < viewers->len; i++) {
        VsViewer *viewer = viewers->pdata[i];

        if (!viewer->begin(viewer, contender))
            continue;
        g_ptr_array_add(waiting, viewer);
        for (guint frame = 0; frame < viewer->sample->frames->len; frame++) {
            if (g_hash_table_add(listed, viewer->sample->frames->pdata[frame]))
                g_ptr_array_add(frames, viewer->sample->frames->pdata[frame]);
        }
    }

    g_autoptr(VsTranslations) loaded = NULL;

    if (evaluation->choosing && contender->run && frames->len > 0 &&
        !(loaded = load(evaluation, contender, error)))
        return FALSE;

    Showing showing = {loaded ? loaded : contender->translations, evaluation->report->to_virtual,
                       waiting, frames};
    const VsJobItems items = {
        contender->run ? _("Judging a run’s translations") : _("Judging the untranslated frames"),
        frames->len, vs_translations_threads(showing.translations), show_frame, &showing};
    gboolean done = vs_job_spread(evaluation->job, &vs_alone, &items, error);

    for (guint i = 0; done && i < viewers->len; i++) {
        VsViewer *viewer = viewers->pdata[i];

        done = viewer->end(viewer, column, g_ptr_array_find(waiting, viewer, NULL), error);
    }
    return done;
}

gboolean vs_viewers_run(VsEvaluation *evaluation, GPtrArray *viewers, GError **error)
{
    for (guint column = 0; column < evaluation->contenders->len; column++) {
        if (!show_contender(evaluation, viewers, column, error))
            return FALSE;
    }
    return TRUE;
}
