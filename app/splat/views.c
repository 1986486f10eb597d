#include "app/splat/views.h"

#include "app/datasets/depth.h"
#include "app/datasets/lens-file.h"
#include "app/jobs/job-private.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/resize.h"
#include "engine/base/scale.h"
#include "engine/media/field-of-view.h"
#include "engine/splat/rectify.h"
#include "engine/splat/restyler.h"

#include <glib/gi18n-lib.h>

enum { BORDER_SAMPLES = 3 };

static gboolean lens_of(const VsFrame *frame, VsLens *lens, GError **error)
{
    const VsSize size = frame->size;

    if (!vs_lens_parse(frame->dataset->camera, lens, error)) {
        g_prefix_error(error, _("The calibration of %s: "), vs_file_label(frame->dataset->folder));
        return FALSE;
    }
    if (lens->size.width == 0)
        lens->size = size;

    const VsSize own = lens->size;

    if (fabs(((double)own.width * size.height / own.height / size.width) - 1) > 0.02)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The calibration is for %1$d×%2$d pixels, but %3$s has %4$d×%5$d, which "
                         "is another shape"),
                       own.width, own.height, vs_file_label(frame->image_path), size.width,
                       size.height);
    if (lens->cx < 0 || lens->cy < 0 || lens->cx > own.width || lens->cy > own.height)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The calibration’s centre lies outside %s, so it is for another size"),
                       vs_file_label(frame->image_path));
    *lens = vs_lens_resized(lens, size);
    return TRUE;
}

/* A scope's border is in every frame, while a dark corner comes and goes. */
static gboolean find_picture(const GPtrArray *stretch, VsBox *largest, GError **error)
{
    *largest = (VsBox){0};
    for (guint i = 0; i < BORDER_SAMPLES; i++) {
        const VsFrame *frame = stretch->pdata[i * (stretch->len - 1) / (BORDER_SAMPLES - 1)];
        g_autoptr(VsImage) image = vs_frame_read_image(frame, error);

        if (!image)
            return FALSE;

        const VsBox box = vs_field_of_view(image);

        if (box.width * box.height > largest->width * largest->height)
            *largest = box;
    }
    return TRUE;
}

static VsRectifier *rectifier_for(const GPtrArray *stretch, VsSize least, GError **error)
{
    const VsFrame *frame = stretch->pdata[0];
    const VsSize covering = vs_size_covering(frame->size, least);
    const VsSize size = covering.width < frame->size.width ? covering : frame->size;
    VsLens lens;
    VsBox box;

    if (MIN(size.width, size.height) < VS_STYLE_MIN_SIDE) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%1$s is too small: each side needs %2$d pixels"),
                vs_file_label(frame->image_path), VS_STYLE_MIN_SIDE);
        return NULL;
    }
    return lens_of(frame, &lens, error) && find_picture(stretch, &box, error)
               ? vs_rectifier_new(&lens, box, size, error)
               : NULL;
}

typedef struct {
    const GPtrArray *frames;
    GPtrArray *results;
    const VsRectifier *rectifier;
    VsSize size;
} Reading;

static gboolean read_posed(guint index, gpointer data, GError **error)
{
    const Reading *reading = data;
    const VsFrame *frame = reading->frames->pdata[index];
    VsPosedFrame *posed = reading->results->pdata[index] = g_new0(VsPosedFrame, 1);
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);

    posed->view = vs_splat_view(&reading->rectifier->pinhole, frame->pose);
    posed->image = image ? vs_rectify_image(reading->rectifier, image, error) : NULL;
    if (!posed->image || !frame->depth_path || frame->dataset->depth_unit_mm <= 0)
        return posed->image != NULL;

    g_autoptr(VsPlanes) depth = vs_frame_read_depth(frame, error);

    posed->depth = depth ? vs_rectify_depth(reading->rectifier, depth) : NULL;
    return depth != NULL;
}

static gboolean read_style(guint index, gpointer data, GError **error)
{
    const Reading *reading = data;
    const VsFrame *frame = reading->frames->pdata[index];
    const VsSize size = reading->size;
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);
    VsBox box = frame->view;

    box.width = CLAMP(frame->view.height * size.width / size.height, 1, box.width);
    box.height = CLAMP(frame->view.width * size.height / size.width, 1, box.height);
    box.x += (frame->view.width - box.width) / 2;
    box.y += (frame->view.height - box.height) / 2;
    return image && (reading->results->pdata[index] = vs_image_resize(image, &box, size, error));
}

static GPtrArray *read_all(VsJob *job, Reading reading,
                           gboolean (*read)(guint, gpointer, GError **), GDestroyNotify destroy,
                           GError **error)
{
    const VsJobItems items = {_("Reading frames"), reading.frames->len, g_get_num_processors(),
                              read, &reading};

    reading.results = g_ptr_array_new();
    g_ptr_array_set_size(reading.results, (int)reading.frames->len);

    const gboolean done = vs_job_spread(job, &vs_alone, &items, error);

    while (g_ptr_array_remove_fast(reading.results, NULL))
        continue;
    g_ptr_array_set_free_func(reading.results, destroy);
    if (!done)
        g_clear_pointer(&reading.results, g_ptr_array_unref);
    return reading.results;
}

GPtrArray *vs_read_posed_frames(VsJob *job, const GPtrArray *stretch, VsSize least, VsLens *pinhole,
                                GError **error)
{
    g_autoptr(VsRectifier) rectifier = rectifier_for(stretch, least, error);

    if (!rectifier)
        return NULL;
    *pinhole = rectifier->pinhole;
    return read_all(job, (Reading){.frames = stretch, .rectifier = rectifier}, read_posed,
                    (GDestroyNotify)vs_posed_frame_free, error);
}

GPtrArray *vs_read_style_frames(VsJob *job, const GPtrArray *frames, VsSize size, GError **error)
{
    return read_all(job, (Reading){.frames = frames, .size = size}, read_style,
                    (GDestroyNotify)vs_image_unref, error);
}
