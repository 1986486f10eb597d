#include "app/jobs/tracker.h"

#include "app/distortion/label-check.h"
#include "app/jobs/even-sample.h"
#include "app/jobs/job-private.h"
#include "app/project/digest.h"
#include "engine/base/error.h"
#include "engine/base/resize.h"
#include "engine/metrics/look.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Changes whenever the figures would. */
#define METHOD "1"

enum { TRACKED_FRAMES = 12, TARGET_FRAMES = 32 };

/* Sources that are nearer than this to the target's look leave no gap to measure. */
#define LEAST_GAP 0.01

struct VsTracker {
    GPtrArray *frames, *sources, *sketches; /* VsFrame, VsImage and VsPlanes of the sample */
    VsLook *target_look;
    double gap_of_sources;
    VsLabelCheck *labels; /* or NULL */
    GString *note;
    GChecksum *yardstick;
};

static GPtrArray *frames_in(const VsDomainContent *domain, VsSplit split, gboolean with_mask)
{
    GPtrArray *frames = g_ptr_array_new();

    for (guint i = 0; i < domain->frames->len; i++) {
        VsFrame *frame = domain->frames->pdata[i];

        if (frame->split == split && frame->left_out == VS_LEFT_OUT_NOT && !frame->blank &&
            (frame->mask_path || !with_mask))
            g_ptr_array_add(frames, frame);
    }
    return frames;
}

static GPtrArray *choose_sample(const VsDomainContent *domain)
{
    static const VsSplit splits[] = {VS_SPLIT_VALIDATION, VS_SPLIT_TRAIN};

    for (guint i = 0; i < 2 * G_N_ELEMENTS(splits); i++) {
        g_autoptr(GPtrArray) frames = frames_in(domain, splits[i / 2], i % 2 == 0);

        if (frames->len > 0)
            return vs_even_sample(frames, TRACKED_FRAMES);
    }
    return g_ptr_array_new();
}

/* Adds its sketch, and gives its field of view. One that cannot be read is passed over. */
static VsImage *take_frame(VsTracker *self, const VsFrame *frame, GPtrArray *sketches)
{
    g_autoptr(VsImage) image = vs_frame_read_image(frame, NULL);
    VsPlanes *sketch = image ? vs_sketch(image, &frame->view, NULL) : NULL;

    if (!sketch)
        return NULL;
    g_ptr_array_add(sketches, sketch);
    vs_checksum_add(self->yardstick, "%s %" G_GUINT64_FORMAT, frame->name, frame->fingerprint);
    return vs_image_resize(image, &frame->view, (VsSize){frame->view.width, frame->view.height},
                           NULL);
}

static gboolean read_sample(VsTracker *self, const VsDomainContent *domain,
                            const VsTranslator *translator, GError **error)
{
    g_autoptr(GPtrArray) sample = choose_sample(domain);

    for (guint i = 0; i < sample->len; i++) {
        g_autoptr(VsImage) image = take_frame(self, sample->pdata[i], self->sketches);
        VsImage *scaled = image ? vs_translator_to_scale(translator, image, error) : NULL;

        if (!image)
            continue;
        if (!scaled)
            return FALSE;
        g_ptr_array_add(self->sources, scaled);
        g_ptr_array_add(self->frames, sample->pdata[i]);
    }
    if (self->frames->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("None of the frames to be tracked can be read"));

    const guint count = self->frames->len;

    if (((const VsFrame *)self->frames->pdata[0])->split == VS_SPLIT_VALIDATION)
        g_string_printf(self->note,
                        ngettext("Scores are tracked on %u validation frame.",
                                 "Scores are tracked on %u validation frames.", count),
                        count);
    else
        g_string_printf(self->note,
                        ngettext("Scores are tracked on %u train frame, since the sources have no "
                                 "validation split.",
                                 "Scores are tracked on %u train frames, since the sources have no "
                                 "validation split.",
                                 count),
                        count);
    return TRUE;
}

static GPtrArray *new_sketches(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)vs_planes_free);
}

static double gap_of(const VsTracker *self, const GPtrArray *sketches)
{
    g_autoptr(VsLook) look = vs_look_new(sketches);

    return MAX(vs_look_distance(look, self->target_look), LEAST_GAP);
}

static gboolean read_target_look(VsTracker *self, const VsDomainContent *domain, GError **error)
{
    g_autoptr(GPtrArray) frames = frames_in(domain, VS_SPLIT_TRAIN, FALSE);
    g_autoptr(GPtrArray) sample = vs_even_sample(frames, TARGET_FRAMES);
    g_autoptr(GPtrArray) sketches = new_sketches();

    for (guint i = 0; i < sample->len; i++) {
        VsImage *image = take_frame(self, sample->pdata[i], sketches);

        g_clear_pointer(&image, vs_image_unref);
    }
    if (sketches->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("None of the frames to compare with can be read"));
    self->target_look = vs_look_new(sketches);
    self->gap_of_sources = gap_of(self, self->sketches);
    return TRUE;
}

VsTracker *vs_tracker_new(VsJob *job, VsEngine *engine, const char *project_folder,
                          VsProjectSnapshot *snapshot, VsDomainKind source,
                          const VsTranslator *translator, GError **error)
{
    g_autoptr(VsTracker) self = g_new(VsTracker, 1);
    g_autoptr(GError) cause = NULL;

    *self = (VsTracker){
        .frames = g_ptr_array_new(),
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref),
        .sketches = new_sketches(),
        .note = g_string_new(NULL),
        .yardstick = g_checksum_new(G_CHECKSUM_SHA256),
    };
    vs_checksum_add(self->yardstick, METHOD);
    if (!read_sample(self, &snapshot->domains[source], translator, error) ||
        !read_target_look(self, &snapshot->domains[source == VS_REAL ? VS_SYNTHETIC : VS_REAL],
                          error))
        return NULL;
    if (source == VS_REAL)
        return g_steal_pointer(&self);
    self->labels = vs_label_check_new(job, engine, project_folder, snapshot, self->frames, &cause);
    if (self->labels) {
        vs_label_check_identify(self->labels, self->yardstick);
    } else if (g_error_matches(cause, VS_ERROR, VS_ERROR_DEVICE) ||
               g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    } else {
        g_string_append_c(self->note, ' ');
        g_string_append_printf(self->note, _("Distortion and eval-1 are not among them: %s."),
                               cause->message);
    }
    return g_steal_pointer(&self);
}

void vs_tracker_free(VsTracker *tracker)
{
    g_clear_pointer(&tracker->labels, vs_label_check_free);
    g_clear_pointer(&tracker->target_look, vs_look_free);
    g_ptr_array_unref(tracker->frames);
    g_ptr_array_unref(tracker->sources);
    g_ptr_array_unref(tracker->sketches);
    g_string_free(tracker->note, TRUE);
    g_checksum_free(tracker->yardstick);
    g_free(tracker);
}

const char *vs_tracker_note(const VsTracker *tracker)
{
    return tracker->note->str;
}

const char *vs_tracker_yardstick(const VsTracker *tracker)
{
    return g_checksum_get_string(tracker->yardstick);
}

const GPtrArray *vs_tracker_sources(const VsTracker *tracker)
{
    return tracker->sources;
}

/* A product, so that neither a copy of the source nor a real picture of something else has any. */
static double merit_of(const double *figures)
{
    const double realism = MAX(1 - figures[VS_TRACKED_LOOK_GAP], 0.0);

    if (isnan(figures[VS_TRACKED_MIOU]))
        return (1 - figures[VS_TRACKED_STRUCTURE_LOST]) * realism;
    /* A segmenter of real frames rewards their look already, and is the better judge of it. */
    return figures[VS_TRACKED_MIOU] * (1 - figures[VS_TRACKED_DISTORTION]) * sqrt(realism);
}

gboolean vs_tracker_score(const VsTracker *tracker, const GPtrArray *translations,
                          VsTrackedPoint *point, GError **error)
{
    g_autoptr(GPtrArray) sketches = new_sketches();
    VsLabelScores labels = {NAN, NAN, NAN, NAN};
    double *figures = point->figures;
    double kept = 0;

    for (guint i = 0; i < translations->len; i++) {
        VsPlanes *sketch = vs_sketch(translations->pdata[i], NULL, error);

        if (!sketch)
            return FALSE;
        g_ptr_array_add(sketches, sketch);
        kept += vs_detail_correlation(tracker->sketches->pdata[i], sketch) / translations->len;
    }
    if (tracker->labels && !vs_label_check_run(tracker->labels, translations, &labels, error))
        return FALSE;
    figures[VS_TRACKED_DISTORTION] = labels.distorted_area;
    figures[VS_TRACKED_PIXEL_ACCURACY] = labels.pixel_accuracy;
    figures[VS_TRACKED_CLASS_ACCURACY] = labels.class_accuracy;
    figures[VS_TRACKED_MIOU] = labels.miou;
    figures[VS_TRACKED_STRUCTURE_LOST] = 1 - CLAMP(kept, 0.0, 1.0);
    figures[VS_TRACKED_LOOK_GAP] = gap_of(tracker, sketches) / tracker->gap_of_sources;
    figures[VS_TRACKED_MERIT] = merit_of(figures);
    return TRUE;
}
