/* Two pictures of one scene, side by side or under a wipe, with one zoom and one pan. Side by side,
 * a third may stand between them. */
#pragma once

#include <gtk/gtk.h>

#include "engine/base/image.h"

#define VS_TYPE_COMPARE_VIEW (vs_compare_view_get_type())
G_DECLARE_FINAL_TYPE(VsCompareView, vs_compare_view, VS, COMPARE_VIEW, GtkWidget)

/* Between two panes. */
enum { VS_COMPARE_VIEW_GAP = 6 };

/* The signal "pointer-moved" says that vs_compare_view_get_pixel() may have a new answer. */

/* Any may be NULL. The source's size is the size of all. */
void vs_compare_view_set_source(VsCompareView *self, GdkTexture *source);
void vs_compare_view_set_translation(VsCompareView *self, GdkTexture *translation);
/* Without a `title` there is no such pane. */
void vs_compare_view_set_middle(VsCompareView *self, const char *title, GdkTexture *picture);
void vs_compare_view_set_overlays(VsCompareView *self, GdkTexture *left, GdkTexture *right);
GdkTexture *vs_compare_view_get_translation(VsCompareView *self);

/* A number in a dot, at a place in shares of the picture's width and height. */
typedef struct {
    float x, y;
    guint number;
} VsPin;

/* Any may be NULL. `heat` lies on the translation under its overlay, and `outlines` and `pins`, an
 * array of VsPin, on top of both pictures. */
void vs_compare_view_set_findings(VsCompareView *self, GdkTexture *heat, GdkTexture *outlines,
                                  GArray *pins);
GdkTexture *vs_compare_view_get_heat(VsCompareView *self);
/* Zooms to a part of the source, with some room round it. */
void vs_compare_view_show_box(VsCompareView *self, VsBox box);

void vs_compare_view_set_wipe(VsCompareView *self, gboolean wipe);
/* Without a `right`, the source has all the room. */
void vs_compare_view_set_titles(VsCompareView *self, const char *left, const char *right);

/* The source's pixel at a point of the widget; FALSE if the point is outside the pictures. */
gboolean vs_compare_view_pixel_at(VsCompareView *self, graphene_point_t point, int *x, int *y);
/* The same for the pointer. */
gboolean vs_compare_view_get_pixel(VsCompareView *self, int *x, int *y);

/* Draws over the last pane. `picture` is where all of it lies, of which `visible` shows, and
 * `pointer` is NULL unless it is in the view. */
typedef void (*VsPainter)(gpointer data, GtkSnapshot *snapshot, const graphene_rect_t *picture,
                          const graphene_rect_t *visible, const graphene_point_t *pointer);
/* While there is one, the first button is left to it, and the others pan. */
void vs_compare_view_set_painter(VsCompareView *self, VsPainter painter, gpointer data);
/* A point of the widget in the pixels of the last pane's picture, and whether it is in that pane.
 */
gboolean vs_compare_view_locate(VsCompareView *self, graphene_point_t point, double *x, double *y);
