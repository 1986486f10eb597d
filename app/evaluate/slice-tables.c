/* The same figures by corruption, by severity and by dataset. */
#include "app/evaluate/mark-tables.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static const struct {
    const char *key, *title, *protocol;
} slicings[VS_SLICING_COUNT] = {
    [VS_BY_CORRUPTION] = {"by_corruption", N_("By corruption"),
                          N_("A frame counts for each of its corruptions.")},
    [VS_BY_SEVERITY] = {"by_severity", N_("By severity"),
                        N_("A frame counts for the highest severity among its corruptions.")},
    [VS_BY_DATASET] = {"by_dataset", N_("By dataset"),
                       N_("The real datasets are numbered in the order of adding.")},
    [VS_BY_BOTH] = {"by_corruption_and_severity", N_("By corruption and severity"),
                    N_("A frame counts for each of its corruptions.")},
};

typedef struct {
    VsEvaluation *evaluation;
    VsScoreTable *table;
    GPtrArray *slices;
} Slicer;

static void add_count(const Slicer *self, const VsSlice *slice)
{
    VsScoreRow *row = vs_score_table_add_row(self->table, "frames", slice ? slice->subject : NULL,
                                             slice ? slice->title : _("Frames"));

    row->is_count = row->is_neutral = TRUE;
    row->is_share = FALSE;
    for (guint column = 0; column < self->evaluation->contenders->len; column++)
        row->cells[column].value = slice ? slice->count : self->evaluation->cases->count;
}

static VsScoreRow *add_like(const Slicer *self, const VsScoreRow *model, const VsSlice *slice)
{
    VsScoreRow *row = vs_score_table_add_row(self->table, model->key, slice ? slice->subject : NULL,
                                             slice ? slice->title : model->title);

    row->lower_is_better = model->lower_is_better;
    row->is_share = model->is_share;
    return row;
}

/* `overall` is the realism table's row. */
static void add_distances(const Slicer *self, const VsScoreRow *overall, guint which)
{
    const VsEvaluation *evaluation = self->evaluation;
    const guint columns = evaluation->contenders->len;

    memcpy(add_like(self, overall, NULL)->cells, overall->cells, columns * sizeof(VsEstimate));
    for (guint i = 0; i < self->slices->len; i++) {
        VsScoreRow *row = add_like(self, overall, self->slices->pdata[i]);
        guint place = 0;

        g_ptr_array_find(evaluation->cases->slices, self->slices->pdata[i], &place);
        for (guint column = 0; column < columns; column++)
            row->cells[column].value = vs_slice_distances(evaluation->marks, column, place)[which];
    }
}

static void add_rows(const Slicer *self, const VsScoreTable *realism)
{
    const guint count = self->slices->len;

    add_count(self, NULL);
    for (guint i = 0; i < count; i++)
        add_count(self, self->slices->pdata[i]);
    for (guint which = 0; realism && which < VS_SLICE_DISTANCES; which++)
        add_distances(self, realism->rows->pdata[realism->rows->len - VS_SLICE_DISTANCES + which],
                      which);
    for (VsMark mark = 0; mark < VS_MARK_COUNT; mark++) {
        if (!vs_some_column_has_mark(self->evaluation->marks, mark))
            continue;
        vs_add_mark_row(self->evaluation, self->table, mark, NULL);
        for (guint i = 0; i < count; i++)
            vs_add_mark_row(self->evaluation, self->table, mark, self->slices->pdata[i]);
    }
}

/* A folder may bear a patient's name, so this goes where no shared file has it. */
static char *name_datasets(const GPtrArray *slices)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < slices->len; i++) {
        const VsSlice *slice = slices->pdata[i];

        g_string_append_printf(text, "%s%s: %s", i > 0 ? "; " : "", slice->subject,
                               vs_file_label(slice->dataset->folder));
    }
    return g_string_free(text, FALSE);
}

static void add_table(VsEvaluation *evaluation, VsSlicing slicing)
{
    const VsScoreTable *realism = vs_report_table(evaluation->report, "realism");
    g_autoptr(GPtrArray) slices = g_ptr_array_new();

    for (guint i = 0; i < evaluation->cases->slices->len; i++)
        if (((VsSlice *)evaluation->cases->slices->pdata[i])->slicing == slicing)
            g_ptr_array_add(slices, evaluation->cases->slices->pdata[i]);
    if (slices->len == 0 && slicing != VS_BY_CORRUPTION)
        return;

    VsScoreTable *table =
        vs_report_add_table(evaluation->report, slicings[slicing].key, _(slicings[slicing].title));

    if (slices->len == 0) {
        table->missing = g_strdup(vs_no_corrupted_frames());
        return;
    }
    realism = realism && realism->protocol ? realism : NULL;
    table->is_detail = slicing == VS_BY_BOTH;
    table->cause = slicing == VS_BY_DATASET ? name_datasets(slices) : NULL;
    vs_add_mark_columns(evaluation, table, (VsMarkRange){0, VS_MARK_COUNT});
    add_rows(&(Slicer){evaluation, table, slices}, realism);

    g_autofree char *retrieval = vs_retrieval_sentence(evaluation);

    vs_marks_explain(evaluation, table, evaluation->cases->count,
                     g_strconcat(_(slicings[slicing].protocol),
                                 realism ? _(" Fréchet distances compare only along a row, since "
                                             "they are higher on fewer frames.")
                                         : "",
                                 retrieval, NULL));
}

void vs_add_slice_tables(VsEvaluation *evaluation)
{
    for (VsSlicing slicing = 0; slicing < VS_SLICING_COUNT; slicing++)
        add_table(evaluation, slicing);
}
