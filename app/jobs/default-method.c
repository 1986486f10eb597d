#include "app/jobs/default-method.h"

#include "app/datasets/annotation.h"
#include "app/jobs/job-private.h"
#include "app/jobs/train-settings.h"
#include "app/pretrained/pretrained.h"
#include "app/project/run-frames.h"
#include "engine/methods/settings.h"

#include <glib/gi18n-lib.h>

#define PLAIN "constructs"
#define WITH_MASKS "constructs+mask"

static gboolean has_labels(const VsProjectSnapshot *snapshot)
{
    const GPtrArray *renders = snapshot->domains[VS_SYNTHETIC].frames;
    gboolean has_masks = FALSE;

    for (guint i = 0; i < renders->len; i++) {
        const VsFrame *frame = renders->pdata[i];

        has_masks |=
            vs_frame_has_label(frame, 0) && frame->split == VS_SPLIT_TRAIN && !frame->left_out;
    }
    return has_masks && vs_run_frames_source_classes(snapshot) >= 2;
}

const char *vs_default_method_for_masks(const char *preset)
{
    return g_str_equal(preset, "quick") ? WITH_MASKS : PLAIN;
}

const char *vs_default_method(const VsProjectSnapshot *snapshot, const char *preset)
{
    return has_labels(snapshot) ? vs_default_method_for_masks(preset) : PLAIN;
}

const char *vs_default_method_fetch(VsJob *job, const VsProjectSnapshot *snapshot,
                                    const char *preset, const char *const *assignments,
                                    GError **error)
{
    if (vs_assignments_ask_for_virtual(assignments))
        return VS_DEFAULT_TO_VIRTUAL;
    if (g_str_equal(vs_default_method(snapshot, preset), PLAIN))
        return PLAIN;

    g_autoptr(VsSettings) settings = vs_settings_new(WITH_MASKS, preset, NULL);
    const char *network = vs_settings_feature_network(settings);
    g_autoptr(GError) cause = NULL;

    if (!vs_pretrained_is_here(network))
        g_free(vs_pretrained_fetch(job, vs_pretrained_find(network, NULL), &cause));
    if (!cause)
        return WITH_MASKS;
    if (!vs_job_may_continue(job, error))
        return NULL;
    vs_job_note(job, _("The method is %1$s, though %2$s keeps labels truer. %3$s."), PLAIN,
                WITH_MASKS, cause->message);
    return PLAIN;
}
