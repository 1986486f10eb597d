#include "ui/charts/marks.h"

#include <math.h>

#include "ui/charts/series-style.h"

static void clear_mark(gpointer mark)
{
    g_free(((VsMark *)mark)->label);
    g_free(((VsMark *)mark)->text);
}

GArray *vs_step_marks_new(void)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(VsMark));
    g_array_set_clear_func(marks, clear_mark);
    return marks;
}

char *vs_marks_text(const GArray *marks, double low, double high)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < marks->len; i++) {
        const VsMark *mark = &g_array_index(marks, VsMark, i);
        if (mark->step >= low && mark->step <= high)
            g_string_append_printf(text, "%s\n", mark->text);
    }
    return text->len > 0 ? g_strdup(g_strchomp(text->str)) : NULL;
}

gboolean vs_mark_claim(const VsMark *mark, float x, float *free_from)
{
    float reach = mark->number < 10 ? 7 : 11;
    if (x - reach < *free_from && *free_from > 0)
        return FALSE;
    *free_from = x + reach;
    return TRUE;
}

int vs_layout_set(PangoLayout *layout, const char *text)
{
    int width = 0;
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

static void draw_star(cairo_t *cr, int rays, double outer, double inner)
{
    for (int i = 0; i < 2 * rays; i++) {
        double reach = i % 2 ? inner : outer;
        cairo_line_to(cr, reach * sin(G_PI * i / rays), -reach * cos(G_PI * i / rays));
    }
    cairo_fill(cr);
}

static void draw_branch(cairo_t *cr)
{
    cairo_move_to(cr, 0, 6);
    cairo_line_to(cr, 0, 0);
    cairo_line_to(cr, -5, -6);
    cairo_move_to(cr, 0, 0);
    cairo_line_to(cr, 5, -6);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
}

/* The number is cut out of a tag, so that it reads on any background. */
static void draw_tag(cairo_t *cr, PangoLayout *layout, int number)
{
    g_autofree char *text = g_strdup_printf("%d", number);
    int width = vs_layout_set(layout, text), height = 0;
    pango_layout_get_pixel_size(layout, NULL, &height);
    double straight = MAX(0, width / 2.0 - 4);
    cairo_arc(cr, straight, 0, 7, -G_PI_2, G_PI_2);
    cairo_arc(cr, -straight, 0, 7, G_PI_2, -G_PI_2);
    cairo_fill(cr);
    cairo_set_operator(cr, CAIRO_OPERATOR_DEST_OUT);
    cairo_move_to(cr, -width / 2.0, floor(-height / 2.0));
    pango_cairo_show_layout(cr, layout);
}

void vs_mark_draw(const VsMark *mark, cairo_t *cr, PangoLayout *layout, const GdkRGBA *ink,
                  graphene_point_t at)
{
    GdkRGBA color = mark->style == VS_NO_STYLE ? *ink : vs_series_color(mark->style);
    color.alpha = 1;
    cairo_save(cr);
    cairo_new_path(cr);
    cairo_translate(cr, at.x, at.y);
    gdk_cairo_set_source_rgba(cr, &color);
    if (mark->kind == VS_MARK_CHECKPOINT)
        draw_star(cr, 2, 4.5, 4.5);
    else if (mark->kind == VS_MARK_BEST)
        draw_star(cr, 5, 8, 3.5);
    else if (mark->kind == VS_MARK_FORK)
        draw_branch(cr);
    else
        draw_tag(cr, layout, mark->number);
    cairo_restore(cr);
    cairo_new_path(cr);
}
