/* All that a run has recorded by step, as one table that is read row by row. */
#pragma once

#include <glib.h>

/* In the order of the columns. */
typedef enum {
    VS_SERIES_TIME,
    VS_SERIES_LOSS,
    VS_SERIES_SETTING,
    VS_SERIES_SCHEDULE,
    VS_SERIES_SHARE,
    VS_SERIES_TRACKED,
    VS_SERIES_KINDS,
} VsSeriesKind;

typedef struct {
    VsSeriesKind kind;
    char *name; /* such as "gan", "lambda_ss" or "share_gan": no other column has it */
    char *tag;  /* the same in a group, such as "loss/gan" or "share/gan" */
} VsSeriesColumn;

typedef struct VsRunSeries VsRunSeries;

VsRunSeries *vs_run_series_read(const char *run_folder, GError **error);
void vs_run_series_free(VsRunSeries *series);

/* VsSeriesColumn. */
const GArray *vs_run_series_columns(const VsRunSeries *series);
int vs_run_series_steps(const VsRunSeries *series);
gint64 vs_run_series_created(const VsRunSeries *series);

/* The next step's value in each column, or NaN. It lasts until the next call. `settings_turn` says
 * whether this step is the first or last one to have its settings. */
const double *vs_run_series_next(VsRunSeries *series, gboolean *settings_turn);
