/* What a chart shows: values through the steps of one run or of several. */
#pragma once

#include "ui/charts/marks.h"

typedef struct {
    char *name;
    int style;
    GArray *points; /* graphene_point_t: step and finite value, by step */
} VsSeries;

typedef struct {
    char *title;
    char *value;      /* the newest, or NULL */
    const char *help; /* static, or NULL */
    gboolean noisy;   /* a running mean is drawn, and not the single points */
    gboolean percent; /* the values are shares of 1 */
    int steps;        /* where the axis ends */
    GArray *series;   /* VsSeries */
    GArray *marks;    /* VsMark */
} VsPlot;

VsPlot *vs_plot_new(const char *title, int steps, GArray *marks);
void vs_plot_free(VsPlot *plot);

/* Points go to the series that was added last. Those that are not finite are passed over. */
void vs_plot_add_series(VsPlot *plot, const char *name, int style);
void vs_plot_add_point(VsPlot *plot, int step, double value);

char *vs_plot_value_text(const VsPlot *plot, double value);
/* The value of each series near that step, a line each, or NULL if none has any. */
char *vs_plot_text_at(const VsPlot *plot, double step);
