#include "app/distortion/judge-parts.h"

#include "app/jobs/job-private.h"
#include "engine/base/error.h"
#include "engine/base/resize.h"
#include "engine/distortion/measures.h"

#include <glib/gi18n-lib.h>

guint32 vs_court_class(const VsCourt *court, guint32 number)
{
    for (int i = 0; i < court->classes; i++) {
        const VsClass *class = court->numbering->classes->pdata[i];

        if (class->value == number && !class->ignored)
            return (guint32)i;
    }
    return VS_DISTORTION_NO_CLASS;
}

VsMask *vs_court_labels(const VsCourt *court, const VsMask *numbers, VsSize size, GError **error)
{
    VsMask *labels = vs_mask_resize(numbers, NULL, size, error);
    guint32 number = G_MAXUINT32;
    guint32 class = VS_DISTORTION_NO_CLASS;

    for (int i = 0; labels && i < size.width * size.height; i++) {
        if (labels->values[i] != number) {
            number = labels->values[i];
            class = vs_court_class(court, number);
        }
        labels->values[i] = class;
    }
    return labels;
}

gboolean vs_court_check_classes(const VsNumbering *numbering, GError **error)
{
    return numbering->classes->len <= VS_DISTORTION_NO_CLASS ||
           vs_fail(
               error, VS_ERROR_BAD_INPUT,
               _("Scoring takes at most %d classes, and the project has %u. Merge some of them"),
               VS_DISTORTION_NO_CLASS, numbering->classes->len);
}

static gboolean measure_structure(VsExhibit *exhibit, const VsImage *source, VsSize size,
                                  GError **error)
{
    g_autoptr(VsImage) before = vs_image_resize(source, NULL, size, error);
    g_autoptr(VsImage) after = before ? vs_image_resize(exhibit->picture, NULL, size, error) : NULL;

    if (after)
        exhibit->structure = vs_measure_structure(before, after, exhibit->labels);
    return after != NULL;
}

VsExhibit *vs_exhibit_new(const VsCourt *court, const VsFrame *frame, const VsImage *source,
                          const VsImage *picture, GError **error)
{
    g_autoptr(VsMask) numbers = vs_numbering_read_mask(court->numbering, frame, NULL, error);
    VsExhibit *exhibit = g_new0(VsExhibit, 1);

    if (numbers)
        exhibit->fine_labels = vs_court_labels(court, numbers, court->picture_size, error);
    if (exhibit->fine_labels)
        exhibit->labels = vs_court_labels(court, numbers, court->map_size, error);
    if (exhibit->labels)
        exhibit->picture = vs_image_resize(picture, NULL, court->picture_size, error);
    if (!exhibit->picture ||
        (source && !measure_structure(exhibit, source, court->map_size, error)))
        g_clear_pointer(&exhibit, vs_exhibit_free);
    return exhibit;
}

void vs_exhibit_free(VsExhibit *exhibit)
{
    g_clear_pointer(&exhibit->picture, vs_image_unref);
    g_clear_pointer(&exhibit->fine_labels, vs_mask_unref);
    g_clear_pointer(&exhibit->labels, vs_mask_unref);
    g_clear_pointer(&exhibit->structure, vs_planes_free);
    g_clear_pointer(&exhibit->cells, vs_cells_free);
    g_free(exhibit);
}

gboolean vs_court_spread(const VsCourt *court, const char *activity, guint count,
                         gboolean (*work)(guint index, gpointer data, GError **error),
                         gpointer data, GError **error)
{
    return vs_job_spread(court->job, court->team,
                         &(VsJobItems){activity, count, court->threads, work, data}, error);
}

gboolean vs_pass_over_bad_file(GError *cause, GError **error)
{
    const gboolean bad_file = g_error_matches(cause, VS_ERROR, VS_ERROR_BAD_INPUT);

    g_propagate_error(bad_file ? NULL : error, cause);
    return bad_file;
}
