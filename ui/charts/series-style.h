/* How the series of a chart are told apart: by a colour that is safe under colour blindness, and
 * also by a dash and a symbol. A style is any index from 0. Colours suit the present theme. */
#pragma once

#include <gtk/gtk.h>

GdkRGBA vs_series_color(int style);
/* Strokes the present path in the style's colour and dash. */
void vs_series_stroke(cairo_t *cr, int style);
void vs_series_draw_symbol(cairo_t *cr, int style, double x, double y, double radius);

/* An entry of a legend: a sample of the line, and `name`. */
GtkWidget *vs_series_key_new(int style, const char *name);
