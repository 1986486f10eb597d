#include "app/evaluate/marks.h"

#include "app/evaluate/results.h"
#include "app/jobs/job-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static double *unknowns(gsize count)
{
    double *values = g_new(double, count);

    for (gsize i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

VsMarks *vs_marks_new(const VsEvaluation *evaluation)
{
    VsMarks *marks = g_new(VsMarks, 1);

    *marks = (VsMarks){.columns = evaluation->contenders->len + 1,
                       .frames = evaluation->cases->count,
                       .slices = evaluation->cases->slices->len};
    marks->by_frame = unknowns((gsize)marks->columns * VS_MARK_COUNT * marks->frames);
    marks->by_slice = unknowns((gsize)marks->columns * marks->slices * VS_SLICE_DISTANCES);
    return marks;
}

void vs_marks_free(VsMarks *marks)
{
    g_free(marks->by_frame);
    g_free(marks->by_slice);
    g_free(marks);
}

static char *key_of(const VsEvaluation *evaluation, const char *identity, const char *of)
{
    return vs_result_key("marks", identity, evaluation->real->digest, evaluation->cases->digest, of,
                         NULL);
}

gboolean vs_marks_recall(const VsEvaluation *evaluation, guint column, VsMarkRange range,
                         const char *identity, const char *of)
{
    g_autofree char *key = key_of(evaluation, identity, of);
    g_autoptr(GArray) stored = vs_result_recall(evaluation, key);

    if (!stored || stored->len != range.count * evaluation->marks->frames)
        return FALSE;
    memcpy(vs_marks_of(evaluation->marks, column, range.first), stored->data,
           stored->len * sizeof(double));
    return TRUE;
}

gboolean vs_marks_keep(const VsEvaluation *evaluation, guint column, VsMarkRange range,
                       const char *identity, const char *of, GError **error)
{
    g_autofree char *key = key_of(evaluation, identity, of);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));

    g_array_append_vals(numbers, vs_marks_of(evaluation->marks, column, range.first),
                        range.count * evaluation->marks->frames);
    return vs_result_keep(evaluation, key, numbers, error);
}

typedef struct {
    VsViewer viewer;
    VsEvaluation *evaluation;
    VsMarker marker;
    guint column;
    const char *of;
} Marking;

static gboolean recall(Marking *self, guint column, const char *of)
{
    self->column = column;
    self->of = of;
    return vs_marks_recall(self->evaluation, column, self->marker.range, self->marker.identity, of);
}

static gboolean keep(const Marking *self, GError **error)
{
    return vs_marks_keep(self->evaluation, self->column, self->marker.range, self->marker.identity,
                         self->of, error);
}

static gboolean mark(const Marking *self, guint index, const VsImage *image, VsBox view,
                     GError **error)
{
    const VsMarkRange range = self->marker.range;
    g_autofree double *marks = unknowns(range.count);

    if (!self->marker.mark(self->marker.data, &self->evaluation->cases->list[index], image, view,
                           marks, error))
        return FALSE;
    for (guint i = 0; i < range.count; i++)
        vs_marks_of(self->evaluation->marks, self->column, range.first + i)[index] = marks[i];
    return TRUE;
}

static gboolean begin(VsViewer *viewer, const VsContender *contender)
{
    Marking *self = (Marking *)viewer;
    guint column = 0;

    g_ptr_array_find(self->evaluation->contenders, contender, &column);
    return !recall(self, column, vs_translations_identity(contender->translations));
}

static gboolean see(VsViewer *viewer, guint index, const VsImage *image, GError **error)
{
    const Marking *self = (Marking *)viewer;

    return mark(self, index, image, self->evaluation->cases->list[index].frame->view, error);
}

static gboolean see_partner(guint index, gpointer data, GError **error)
{
    const Marking *self = data;
    const VsCase *one = &self->evaluation->cases->list[index];
    g_autoptr(VsImage) image = one->partner ? vs_frame_read_image(one->partner, error) : NULL;

    return !one->partner || (image && mark(self, index, image, vs_partner_view(one), error));
}

static gboolean mark_partners(Marking *self, GError **error)
{
    const VsEvaluation *evaluation = self->evaluation;
    const VsJobItems items = {_("Judging the virtual frames"), evaluation->cases->count,
                              g_get_num_processors() + 1, see_partner, self};

    return recall(self, evaluation->contenders->len, "virtual") ||
           (vs_job_spread(evaluation->job, &vs_alone, &items, error) && keep(self, error));
}

static gboolean end(VsViewer *viewer, guint column, gboolean seen, GError **error)
{
    Marking *self = (Marking *)viewer;
    const gboolean last = column + 1 == self->evaluation->contenders->len;

    return (!seen || keep(self, error)) &&
           (!last || !self->marker.ceiling || mark_partners(self, error));
}

static void free_marking(VsViewer *viewer)
{
    const VsMarker *marker = &((Marking *)viewer)->marker;

    if (marker->free_data)
        marker->free_data(marker->data);
    g_free(viewer);
}

void vs_add_marker(VsEvaluation *evaluation, GPtrArray *viewers, VsMarker marker)
{
    Marking *self = g_new(Marking, 1);

    *self =
        (Marking){{evaluation->real, begin, see, end, free_marking}, evaluation, .marker = marker};
    g_ptr_array_add(viewers, self);
}

void vs_marks_explain(const VsEvaluation *evaluation, VsScoreTable *table, guint frames,
                      char *protocol)
{
    const guint stretches = evaluation->cases->stretches;
    g_autofree char *sample = vs_sample_text(evaluation->real);
    g_autofree char *part = frames < evaluation->cases->count
                                ? g_strdup_printf(_("%u of %s"), frames, sample)
                                : g_strdup(sample);
    g_autofree char *intervals =
        stretches >= 2
            ? g_strdup_printf(_("Intervals are 95 percent, from resampling %u stretches of video."),
                              stretches)
            : g_strdup(_("Intervals need a longer video, or two."));

    table->frames = frames;
    table->videos = evaluation->real->videos->len;
    table->protocol = g_strdup_printf(_("Real frames: %s. %s %s"), part, protocol, intervals);
    g_free(protocol);
}

const char *vs_no_corrupted_frames(void)
{
    return _("This needs real frames that the command “corrupt” made, with their "
             "corruptions.json beside them.");
}
