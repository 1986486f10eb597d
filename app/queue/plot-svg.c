#include "app/evaluate/report-html.h"
#include "app/queue/plot.h"

enum { WIDTH = 800, HEIGHT = 560 };

const char vs_plot_svg_start[] = "<svg xmlns=\"http://www.w3.org/2000/svg\" id=\"verisim-sweep\"";

/* Okabe and Ito's hues, which the colour-blind tell apart, dark enough for white paper. */
static const char *const colors[] = {"#0072b2", "#d55e00", "#00805d", "#b0568a",
                                     "#8a7500", "#3a94c9", "#303030"};
/* A disc, a square, triangles pointing up and down, and a diamond, all of about radius 1. */
static const char *const shapes[] = {"M-1 0A1 1 0 0 0 1 0A1 1 0 0 0 -1 0Z", "M-.9 -.9H.9V.9H-.9Z",
                                     "M0 -1.35L1.17 .68H-1.17Z", "M0 1.35L1.17 -.68H-1.17Z",
                                     "M0 -1.25L1.25 0L0 1.25L-1.25 0Z"};

/* Appends `before`, and a number that has a point in any locale. */
static void put_number(GString *svg, const char *before, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf(svg, "%s%s", before, g_ascii_formatd(text, sizeof text, "%.2f", value));
}

static void put_line(GString *svg, const VsMark *mark, const char *color)
{
    put_number(svg, "<line x1=\"", mark->x);
    put_number(svg, "\" y1=\"", mark->y);
    put_number(svg, "\" x2=\"", mark->to_x);
    put_number(svg, "\" y2=\"", mark->to_y);
    put_number(svg, "\" stroke-width=\"", mark->size);
    put_number(svg, "\" stroke-opacity=\"", mark->opacity);
    g_string_append_printf(svg, "\" stroke=\"%s\"/>\n", color);
}

static void put_symbol(GString *svg, const VsMark *mark, const char *color)
{
    put_number(svg, "<path transform=\"translate(", mark->x);
    put_number(svg, " ", mark->y);
    put_number(svg, ") scale(", mark->size);
    g_string_append_printf(svg, ")\" d=\"%s\" fill=\"%s\">",
                           shapes[mark->style % G_N_ELEMENTS(shapes)], color);
    if (mark->text)
        vs_html_put(svg, "<title>%s</title>", mark->text);
    g_string_append(svg, "</path>\n");
}

static void put_text(GString *svg, const VsMark *mark, const char *color)
{
    static const char *const anchors[] = {"start", "middle", "end"};

    put_number(svg, "<text transform=\"translate(", mark->x);
    put_number(svg, " ", mark->y);
    /* From the middle to the baseline, since not every viewer knows dominant-baseline. */
    put_number(svg, mark->upright ? ") rotate(-90)\" y=\"" : ")\" y=\"", 0.35 * mark->size);
    put_number(svg, "\" font-size=\"", mark->size);
    put_number(svg, "\" fill-opacity=\"", mark->opacity);
    vs_html_put(svg, "\" fill=\"%s\" text-anchor=\"%s\">%s</text>\n", color,
                anchors[(int)(2 * mark->align)], mark->text);
}

char *vs_plot_svg(const VsSweepResults *results)
{
    static void (*const put[])(GString *, const VsMark *, const char *) = {
        [VS_MARK_LINE] = put_line, [VS_MARK_SYMBOL] = put_symbol, [VS_MARK_TEXT] = put_text};
    g_autoptr(GArray) marks = vs_plot_lay_out(results, WIDTH, HEIGHT);
    GString *svg = g_string_new(vs_plot_svg_start);

    vs_html_put(
        svg,
        " width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" "
        "role=\"img\">\n<title>%s</title>\n<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n",
        WIDTH, HEIGHT, WIDTH, HEIGHT, results->sweep->name, WIDTH, HEIGHT);
    for (guint i = 0; i < marks->len; i++) {
        const VsMark *mark = &g_array_index(marks, VsMark, i);

        put[mark->kind](svg, mark,
                        mark->style == VS_STYLE_INK ? "#000"
                                                    : colors[mark->style % G_N_ELEMENTS(colors)]);
    }
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}
