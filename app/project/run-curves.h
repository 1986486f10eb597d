/* A run's losses: one row of numbers for every step. */
#pragma once

#include "engine/train/trainer.h"

#define VS_RUN_CURVES "curves"

enum { VS_CURVE_MAX_POINTS = 1024 };

/* The mean over a stretch of steps. A loss is NaN if it was finite in none of them. */
typedef struct {
    int step; /* the last of them, counting from 1 */
    float losses[VS_MAX_LOSSES];
} VsCurvePoint;

typedef struct {
    GStrv names;    /* of the losses, for vs_loss_title(); empty before the first step */
    GArray *points; /* VsCurvePoint: at most VS_CURVE_MAX_POINTS, with rising steps */
    int steps;
    float last[VS_MAX_LOSSES];
    double seconds_per_step; /* the mean of the last hundred, or 0 */
} VsCurves;

void vs_curves_free(VsCurves *curves);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCurves, vs_curves_free)

/* Follows the file as it grows, reading each row once. */
typedef struct VsCurveReader VsCurveReader;

VsCurveReader *vs_curve_reader_new(const char *run_folder);
void vs_curve_reader_free(VsCurveReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCurveReader, vs_curve_reader_free)

/* The curves as they now are. A missing or damaged file has no steps. */
VsCurves *vs_curve_reader_read(VsCurveReader *reader);

/* Every step as it was written. */
typedef struct {
    GStrv names; /* of the losses */
    guint
        columns; /* one more: a row holds the step's seconds first, which are NaN if it was lost */
    int steps;
    GArray *numbers; /* float */
} VsCurveTable;

VsCurveTable *vs_curve_table_read(const char *run_folder);
void vs_curve_table_free(VsCurveTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCurveTable, vs_curve_table_free)

/* Steps count from 1. */
const float *vs_curve_table_row(const VsCurveTable *table, int step);
/* The first of the first `steps` steps in which two runs' losses have other bits, or 0. Only those
 * that both have are `compared`, which may be NULL. */
int vs_curves_first_difference(const char *first_folder, const char *second_folder, int steps,
                               int *compared);

/* Collects rows, and appends them in batches. */
typedef struct VsCurveWriter VsCurveWriter;

/* Cuts the curves back to their first `steps` rows. Rows that were lost become NaN. */
VsCurveWriter *vs_curve_writer_new(const char *run_folder, int steps, GError **error);
void vs_curve_writer_free(VsCurveWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCurveWriter, vs_curve_writer_free)

void vs_curve_writer_add(VsCurveWriter *writer, const VsStepResult *result, double seconds);
gboolean vs_curve_writer_flush(VsCurveWriter *writer, GError **error);
