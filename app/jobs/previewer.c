#include "app/jobs/previewer.h"

#include "app/jobs/job-private.h"
#include "app/project/run-previews.h"
#include "app/project/run.h"
#include "engine/base/error.h"
#include "engine/base/resize.h"
#include "engine/media/image-file.h"
#include "engine/media/weights.h"
#include "engine/train/term-probe.h"

#include <glib/gi18n-lib.h>

struct VsPreviewer {
    VsJob *job;
    char *folder;
    VsTranslator *translator;
    GPtrArray *sources, *scaled;  /* VsImage */
    GThreadPool *writer;          /* of one thread; NULL while nothing is to be written */
    int has_failed;               /* atomic */
    gboolean has_written_sources; /* only the writer touches it */
};

typedef struct {
    int step;
    GPtrArray *images; /* at the model's scale */
    VsTensorSet *model;
} Shot;

static void shot_free(Shot *shot)
{
    g_ptr_array_unref(shot->images);
    g_clear_pointer(&shot->model, vs_tensor_set_free);
    g_free(shot);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shot, shot_free)

static GPtrArray *new_images(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
}

static gboolean add_image(GPtrArray *images, VsImage *image)
{
    if (image)
        g_ptr_array_add(images, image);
    return image != NULL;
}

static void give_up(VsPreviewer *self, const GError *cause)
{
    if (!g_atomic_int_exchange(&self->has_failed, TRUE))
        vs_job_note(self->job, _("Training goes on without previews: %s"), cause->message);
}

/* Only its field of view, which is what the run learns from. */
static VsImage *read_source(const VsFrame *frame, GError **error)
{
    if (frame->view.width == frame->size.width && frame->view.height == frame->size.height)
        return vs_image_read_reduced(frame->image_path, VS_PREVIEW_SIDE, error);

    g_autoptr(VsImage) whole = vs_frame_read_image(frame, error);
    const VsBox view = frame->view;
    const double scale = MIN(1.0, (double)VS_PREVIEW_SIDE / MAX(view.width, view.height));
    const VsSize size = {MAX(1, (int)(view.width * scale)), MAX(1, (int)(view.height * scale))};

    return whole ? vs_image_resize(whole, &view, size, error) : NULL;
}

static gboolean read_sources(VsPreviewer *self, const GPtrArray *frames, GError **error)
{
    guint count = MIN(frames->len, VS_PREVIEW_FRAMES);

    for (guint i = 0; i < count; i++) {
        const VsFrame *frame = frames->pdata[vs_shown_frame(i, count, frames->len)];
        VsImage *image = read_source(frame, error);

        if (!add_image(self->sources, image) ||
            !add_image(self->scaled, vs_translator_to_scale(self->translator, image, error)))
            return FALSE;
    }
    return TRUE;
}

VsPreviewer *vs_previewer_new(VsJob *job, const char *run_folder, const GPtrArray *frames,
                              VsTranslator *translator)
{
    VsPreviewer *self = g_new(VsPreviewer, 1);
    g_autoptr(GError) cause = NULL;

    *self = (VsPreviewer){.job = job,
                          .folder = g_strdup(run_folder),
                          .translator = translator,
                          .sources = new_images(),
                          .scaled = new_images()};
    if (!read_sources(self, frames, &cause))
        give_up(self, cause);
    return self;
}

void vs_previewer_free(VsPreviewer *previewer)
{
    vs_previewer_flush(previewer);
    g_ptr_array_unref(previewer->sources);
    g_ptr_array_unref(previewer->scaled);
    g_free(previewer->folder);
    g_free(previewer);
}

GPtrArray *vs_previewer_frames(const VsPreviewer *previewer)
{
    return previewer->scaled;
}

static gboolean write_shot(VsPreviewer *self, const Shot *shot, GError **error)
{
    g_autofree char *model_path = vs_run_model_path(self->folder);
    g_autoptr(GPtrArray) images = new_images();

    if (shot->model && !vs_weights_write(shot->model, model_path, error))
        return FALSE;
    if (!self->has_written_sources && !vs_preview_write_sources(self->folder, self->sources, error))
        return FALSE;
    self->has_written_sources = TRUE;
    for (guint i = 0; i < shot->images->len; i++)
        if (!add_image(images, vs_translator_from_scale(shot->images->pdata[i],
                                                        self->sources->pdata[i], error)))
            return FALSE;
    return vs_preview_write(self->folder, shot->step, images, error);
}

static void write_in_turn(gpointer data, gpointer previewer)
{
    VsPreviewer *self = previewer;
    g_autoptr(Shot) shot = data;
    g_autoptr(GError) cause = NULL;

    if (!g_atomic_int_get(&self->has_failed) && !write_shot(self, shot, &cause))
        give_up(self, cause);
}

/* A disk that has fallen this far behind costs previews, and no time. */
static gboolean has_room(const VsPreviewer *self)
{
    return !self->writer || g_thread_pool_unprocessed(self->writer) < VS_PREVIEW_MAX_STEPS;
}

static gboolean translate(VsPreviewer *self, GPtrArray *images, GError **error)
{
    for (guint i = 0; i < self->scaled->len; i++)
        if (!add_image(images,
                       vs_translator_run_at_scale(self->translator, self->scaled->pdata[i], error)))
            return FALSE;
    return TRUE;
}

gboolean vs_previewer_take(VsPreviewer *previewer, int step, VsTensorSet *model, GError **error)
{
    Shot *shot = g_new(Shot, 1);
    g_autoptr(GError) cause = NULL;

    *shot = (Shot){step, new_images(), model};
    if (!g_atomic_int_get(&previewer->has_failed) && has_room(previewer) &&
        translate(previewer, shot->images, &cause)) {
        if (!previewer->writer)
            previewer->writer = g_thread_pool_new(write_in_turn, previewer, 1, FALSE, NULL);
        return g_thread_pool_push(previewer->writer, shot, error);
    }
    shot_free(shot);
    if (g_error_matches(cause, VS_ERROR, VS_ERROR_DEVICE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (cause)
        give_up(previewer, cause);
    return TRUE;
}

void vs_previewer_flush(VsPreviewer *previewer)
{
    if (previewer->writer)
        g_thread_pool_free(g_steal_pointer(&previewer->writer), FALSE, TRUE);
}
