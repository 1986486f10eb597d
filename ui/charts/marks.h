/* What is marked on an axis of steps. */
#pragma once

#include <gtk/gtk.h>

/* By rising claim to room for a label. */
typedef enum { VS_MARK_CHECKPOINT, VS_MARK_BEST, VS_MARK_FORK, VS_MARK_CHANGE } VsMarkKind;

enum { VS_NO_STYLE = -1, VS_MARK_REACH = 6 };

typedef struct {
    VsMarkKind kind;
    int step;
    int style;   /* of the series that it belongs to, or VS_NO_STYLE */
    int number;  /* of a change, as in the run's record; or 0 */
    char *label; /* a few words */
    char *text;  /* all that there is to say */
} VsMark;

/* An array of VsMark that frees their texts. */
GArray *vs_step_marks_new(void);
/* The texts of those from step `low` to `high`, a line each, or NULL if there is none. */
char *vs_marks_text(const GArray *marks, double low, double high);

/* Draws the symbol around that point, in the colour of its style or else in `ink`. A change has its
 * number in it, for which `layout` is used. */
void vs_mark_draw(const VsMark *mark, cairo_t *cr, PangoLayout *layout, const GdkRGBA *ink,
                  graphene_point_t at);
/* Whether a change's number at `x` stays clear of the last that was drawn, from left to right.
 * `free_from` begins at 0. One that does not is left to the tooltip. */
gboolean vs_mark_claim(const VsMark *mark, float x, float *free_from);
/* Sets the text, and returns its width in pixels. */
int vs_layout_set(PangoLayout *layout, const char *text);
