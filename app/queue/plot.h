/* The plot of realism against consistency, laid out once for the file and for the window. */
#pragma once

#include "app/queue/results.h"

typedef enum { VS_MARK_LINE, VS_MARK_SYMBOL, VS_MARK_TEXT } VsMarkKind;

/* In place of a series' style, which is any index from 0. */
enum { VS_STYLE_INK = -1 };

/* In pixels from the top left. */
typedef struct {
    VsMarkKind kind;
    int style;
    double opacity;
    double size; /* a line's width, a symbol's radius or the font's */
    double x, y; /* of a text: the middle of its height, at `align` of its length */
    double to_x, to_y;
    char *text;       /* a symbol's says what it stands for, or is NULL */
    double align;     /* 0, 0.5 or 1 */
    gboolean upright; /* the text runs upwards */
} VsMark;

/* VsMark, from the back to the front. If there is nothing to plot, one text says why. */
GArray *vs_plot_lay_out(const VsSweepResults *results, double width, double height);

char *vs_plot_svg(const VsSweepResults *results);
/* How that begins. */
extern const char vs_plot_svg_start[];
