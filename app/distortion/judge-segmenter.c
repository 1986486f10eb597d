/* The project's segmenter as a signal, calibrated on the real videos that it was not trained on. */
#include "app/distortion/judge-parts.h"

#include "app/jobs/even-sample.h"
#include "app/jobs/job-private.h"
#include "engine/distortion/measures.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define REACH 7.5F
/* The held-out frames are sound, so whatever they reach is believed. */
#define CEILING 4.0F

enum { MOST_FRAMES = 200 };

struct VsSegmenterSignal {
    const VsCourt *court;
    VsSegmenter *segmenter;
    VsObserving *observing;
    GPtrArray *held_out;
    VsCalibration *calibration;
    guint32 planes[VS_DISTORTION_NO_CLASS]; /* of each class that it can judge */
};

static void choose_planes(VsSegmenterSignal *signal)
{
    const VsCourt *court = signal->court;
    g_autoptr(GString) missed = g_string_new(NULL);

    for (int k = 0; k < court->classes; k++) {
        const VsClass *class = court->numbering->classes->pdata[k];
        const guint32 plane = vs_lessons_plane(signal->segmenter->lessons, class->value);

        signal->planes[k] = vs_segmenter_finds(signal->segmenter, plane) ? plane : VS_NO_PLANE;
        if (signal->planes[k] != plane)
            g_string_append_printf(missed, "%s%s", missed->len > 0 ? ", " : "", class->name);
    }
    if (missed->len > 0)
        vs_job_note(
            court->job,
            _("The segmenter does not judge what it never found in its held-out frames: %s."),
            missed->str);
}

VsPlanes *vs_segmenter_logits(const VsSegmenterSignal *signal, const VsImage *picture,
                              GError **error)
{
    return vs_observing_run(signal->observing, picture, error);
}

VsPlanes *vs_segmenter_rivals(const VsSegmenterSignal *signal, const VsPlanes *planes,
                              const VsMask *labels)
{
    const VsCourt *court = signal->court;
    g_autoptr(VsPlanes) logits = vs_planes_new(vs_planes_size(planes), court->classes);

    for (int k = 0; k < court->classes; k++) {
        const guint32 plane = signal->planes[k];

        for (gsize i = 0; i < vs_planes_pixels(planes); i++) {
            logits->values[(i * court->classes) + k] =
                plane == VS_NO_PLANE ? NAN : planes->values[(i * planes->depth) + plane];
        }
    }
    return vs_measure_rivals(logits, labels, REACH);
}

VsPlanes *vs_segmenter_measure(const VsSegmenterSignal *signal, const VsExhibit *exhibit,
                               GError **error)
{
    g_autoptr(VsPlanes) planes = vs_segmenter_logits(signal, exhibit->picture, error);

    return planes ? vs_segmenter_rivals(signal, planes, exhibit->labels) : NULL;
}

static gboolean calibrate_on(guint index, gpointer data, GError **error)
{
    const VsSegmenterSignal *signal = data;
    const VsFrame *frame = signal->held_out->pdata[index];
    GError *cause = NULL;
    g_autoptr(VsImage) image = vs_frame_read_image(frame, &cause);
    g_autoptr(VsExhibit) exhibit =
        image ? vs_exhibit_new(signal->court, frame, NULL, image, &cause) : NULL;

    if (!exhibit)
        return vs_pass_over_bad_file(cause, error);

    g_autoptr(VsPlanes) rivals = vs_segmenter_measure(signal, exhibit, error);

    if (rivals)
        vs_calibration_add(signal->calibration, rivals, exhibit->labels);
    return rivals != NULL;
}

VsSegmenterSignal *vs_segmenter_signal_new(const VsCourt *court, VsProject *project,
                                           VsProjectSnapshot *snapshot, GError **error)
{
    g_autoptr(VsSegmenter) segmenter = vs_segmenter_open(vs_project_folder(project), snapshot);

    if (segmenter->state != VS_SEGMENTER_READY || snapshot->shared_classes == 0) {
        vs_job_note(court->job, _("Scoring without a segmenter. %s"),
                    segmenter->reason ? segmenter->reason
                                      : _("No synthetic class is matched with a real one."));
        return NULL;
    }
    return vs_segmenter_signal_of(court, g_steal_pointer(&segmenter), MOST_FRAMES, error);
}

VsSegmenterSignal *vs_segmenter_signal_of(const VsCourt *court, VsSegmenter *segmenter,
                                          guint frames, GError **error)
{
    VsSegmenterSignal *signal = g_new(VsSegmenterSignal, 1);

    *signal = (VsSegmenterSignal){
        .court = court,
        .segmenter = segmenter,
        .observing = vs_segmenter_observe(segmenter, court->engine, error),
        .held_out = vs_even_sample(segmenter->lessons->held_out, frames),
        .calibration = vs_calibration_new(court->classes, court->classes, VS_SOUND_FRAMES, CEILING),
    };
    choose_planes(signal);
    if (!signal->observing ||
        !vs_court_spread(court, _("Calibrating on real frames"), signal->held_out->len,
                         calibrate_on, signal, error)) {
        vs_segmenter_signal_free(signal);
        return NULL;
    }
    vs_calibration_finish(signal->calibration);
    vs_calibration_doubt_rare_rivals(signal->calibration);
    return signal;
}

void vs_segmenter_signal_free(VsSegmenterSignal *signal)
{
    g_clear_pointer(&signal->observing, vs_observing_free);
    g_ptr_array_unref(signal->held_out);
    vs_calibration_free(signal->calibration);
    vs_segmenter_free(signal->segmenter);
    g_free(signal);
}

const VsCalibration *vs_segmenter_calibration(const VsSegmenterSignal *signal)
{
    return signal->calibration;
}
