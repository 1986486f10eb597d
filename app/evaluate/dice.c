#include "app/evaluate/dice.h"

#include "app/evaluate/results.h"
#include "engine/segment/segmenter.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct {
    const GArray *planes; /* int: those that are scored */
    gboolean binary;
    GPtrArray *by_patient; /* VsConfusion */
    double *medians;       /* for each patient */
} Column;

/* As mIoU does, the mean skips classes that the truth lacks. */
static void class_scores(const Column *column, const VsConfusion *confusion, double *scores)
{
    for (guint i = 0; i < column->planes->len; i++) {
        const int plane = g_array_index(column->planes, int, i);

        scores[i] = vs_confusion_pixels(confusion, plane) > 0 ? vs_confusion_dice(confusion, plane)
                                                              : (double)NAN;
    }
}

static double frame_score(const Column *column, const VsConfusion *confusion)
{
    double scores[VS_SEGMENTER_MAX_CLASSES];

    if (!column->binary) {
        class_scores(column, confusion, scores);
        return vs_average(scores, column->planes->len);
    }
    if (isnan(vs_confusion_pixel_accuracy(confusion)))
        return NAN;

    const double dice = vs_confusion_dice(confusion, 1);

    /* The class is absent, and was rightly not found. */
    return isnan(dice) ? 1 : dice;
}

static double *patient_medians(const Column *column, const VsSample *patients,
                               const GPtrArray *confusions)
{
    double *medians = g_new(double, patients->videos->len);

    for (guint patient = 0; patient < patients->videos->len; patient++) {
        g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(double));

        for (guint i = 0; i < confusions->len; i++) {
            if (patients->video_of[i] == patient)
                g_array_append_vals(scores, &(double){frame_score(column, confusions->pdata[i])},
                                    1);
        }
        medians[patient] = vs_median((double *)scores->data, scores->len);
    }
    return medians;
}

/* In the order of the rows. */
static void measure(const guint *times, gconstpointer data, double *values)
{
    const Column *column = data;
    g_autoptr(VsConfusion) sum = vs_confusions_sum(column->by_patient, times);
    g_autoptr(GArray) medians = g_array_new(FALSE, FALSE, sizeof(double));

    class_scores(column, sum, values + 1);
    values[0] = vs_average(values + 1, column->planes->len);
    values += column->binary ? 1 : 1 + column->planes->len;
    for (guint patient = 0; patient < column->by_patient->len; patient++) {
        for (guint time = 0; time < times[patient]; time++)
            g_array_append_val(medians, column->medians[patient]);
        values[1 + patient] = times[patient] > 0 ? column->medians[patient] : (double)NAN;
    }
    values[0] = vs_median((double *)medians->data, medians->len);
}

/* Gives the planes that are scored. */
static GArray *add_rows(VsScoreTable *table, const VsDiceResults *results)
{
    GArray *planes = g_array_new(FALSE, FALSE, sizeof(int));

    vs_score_table_add_row(table, "dice", NULL,
                           results->classes ? _("Dice, mean of the classes") : _("Dice"));
    if (!results->classes)
        g_array_append_vals(planes, &(int){1}, 1);
    for (int plane = 0; results->classes && plane < (int)results->classes->len; plane++) {
        const VsClass *class = results->classes->pdata[plane];

        if (class->shared >= 0) {
            g_array_append_val(planes, plane);
            vs_score_table_add_row(table, "class_dice", class->name, class->name);
        }
    }
    vs_score_table_add_row(table, "median_dice", NULL, _("Median Dice of a patient’s frames"));
    /* A video's name may be a patient's, so they are numbered in its order. */
    for (guint i = 0; i < results->patients->videos->len; i++) {
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        g_autofree char *title = g_strdup_printf(_("patient %u"), i + 1);

        vs_score_table_add_row(table, "patient_dice", number, title);
    }
    return planes;
}

void vs_dice_fill_table(VsScoreTable *table, const VsDiceResults *results)
{
    g_autoptr(GArray) planes = add_rows(table, results);

    for (guint i = 0; i < results->columns->len; i++) {
        g_autoptr(GPtrArray) by_patient =
            vs_confusions_by_video(results->columns->pdata[i], results->patients);
        Column column = {planes, !results->classes, by_patient, NULL};

        column.medians = patient_medians(&column, results->patients, results->columns->pdata[i]);
        vs_score_table_fill(table, i,
                            &(VsStatistic){by_patient->len, table->rows->len, measure, &column},
                            results->seed);
        g_free(column.medians);
    }
}
