#include "app/evaluate/report-html.h"

#include "app/evaluate/report-files.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { SHOWN_DIGITS = 12, BAR_STEPS = 1000 };

const char vs_report_html_start[] = "<!DOCTYPE html>\n<!-- An evaluation by Verisim -->\n";

static const char head[] =
    "<meta charset=\"utf-8\"/>\n"
    "<meta name=\"viewport\" content=\"width=device-width\"/>\n"
    "<meta http-equiv=\"Content-Security-Policy\"\n"
    "      content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\"/>\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1d1d22; background: white;\n"
    "       max-width: 70em; margin: 2em auto; padding: 0 1em }\n"
    "h1 { margin-bottom: 0 } h2 { margin: 1.8em 0 .3em }\n"
    "p, li { max-width: 56em } .quiet, small { color: #5b5b66 } small { display: block }\n"
    ".missing { border-left: 4px solid #e69f00; padding: .3em .8em; background: #fdf6e7 }\n"
    ".wide { overflow-x: auto } table { border-collapse: collapse }\n"
    "th, td { padding: .35em 1.4em .35em 0; text-align: left; vertical-align: top;\n"
    "         border-bottom: 1px solid #dddde3; font-variant-numeric: tabular-nums }\n"
    "thead th { vertical-align: bottom; border-bottom-color: #1d1d22 }\n"
    "tbody th { font-weight: normal } .part th { padding-left: 1.2em; color: #5b5b66 }\n"
    "svg { display: block; width: 7em; height: 8px; margin-top: 2px }\n"
    ".pictures { width: 100%; table-layout: fixed } .pictures img { width: 100%; display: block }\n"
    ".pictures td, .pictures tbody th { padding: 2px 4px 2px 0; border: none }\n"
    ".pictures tbody th { padding-top: .8em } tbody { break-inside: avoid }\n"
    ".case { margin-right: 4px } td { overflow-wrap: anywhere }\n"
    ".key { white-space: nowrap; margin-right: 1em }\n"
    "</style>\n";

void vs_html_put(GString *html, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, markup);
}

void vs_html_put_picture(GString *html, const char *style, const char *type, GBytes *file,
                         const char *description)
{
    g_autofree char *digits = g_base64_encode(g_bytes_get_data(file, NULL), g_bytes_get_size(file));

    vs_html_put(html, "<img class=\"%s\" alt=\"%s\" ", style, description);
    g_string_append_printf(html, "src=\"data:image/%s;base64,%s\"/>", type, digits);
}

/* Whole numbers, which are written alike in every locale. */
static int on_bar(double share)
{
    return (int)round(CLAMP(share, 0, 1) * BAR_STEPS);
}

static void put_bar(GString *html, VsEstimate cell)
{
    vs_html_put(
        html,
        "<svg viewBox=\"0 0 %d 8\" preserveAspectRatio=\"none\" aria-hidden=\"true\">"
        "<path d=\"M0 0h%dv8H0z\" fill=\"#eeeef2\"/><path d=\"M0 0h%dv8H0z\" fill=\"#8cc4ec\"/>",
        BAR_STEPS, BAR_STEPS, on_bar(cell.value));
    if (!isnan(cell.low) && !isnan(cell.high))
        vs_html_put(html, "<path d=\"M%d 4H%d\" stroke=\"#1d1d22\" stroke-width=\"2\"/>",
                    on_bar(cell.low), on_bar(cell.high));
    vs_html_put(html, "</svg>");
}

static void put_row(GString *html, const VsScoreTable *table, const VsScoreRow *row)
{
    g_autofree char *title = vs_score_row_text(row);

    vs_html_put(html, "<tr class=\"%s\"><th scope=\"row\">%s</th>", row->subject ? "part" : "whole",
                title);
    for (guint i = 0; i < table->columns->len; i++) {
        g_autofree char *value = vs_score_value_text(row, i);
        g_autofree char *interval = vs_score_interval_text(row, i);

        vs_html_put(html, vs_score_is_best(table, row, i) ? "<td><b>%s</b>" : "<td>%s", value);
        if (row->is_share && !row->subject && !isnan(row->cells[i].value))
            put_bar(html, row->cells[i]);
        vs_html_put(html, "<small>%s</small></td>", interval);
    }
    vs_html_put(html, "</tr>\n");
}

static void put_table(GString *html, const VsScoreTable *table)
{
    vs_html_put(html, "<h2>%s</h2>\n", table->title);
    if (!table->protocol) {
        vs_html_put(html, "<p class=\"missing\">%s</p>\n", table->missing);
        return;
    }
    vs_html_put(html,
                "<p class=\"quiet\">%s</p>\n<div class=\"wide\"><table>\n<thead><tr><th></th>",
                table->protocol);
    for (guint i = 0; i < table->columns->len; i++)
        vs_html_put(html, "<th scope=\"col\">%s</th>",
                    ((VsScoreColumn *)table->columns->pdata[i])->title);
    vs_html_put(html, "</tr></thead>\n<tbody>\n");
    for (guint i = 0; i < table->rows->len; i++)
        put_row(html, table, table->rows->pdata[i]);
    vs_html_put(html, "</tbody></table></div>\n");
}

static const char *picture_title(const VsReport *report, guint index)
{
    if (index >= 2)
        return report->runs->pdata[index - 2];
    return index == 0 ? _("Label") : _("Render");
}

static void put_examples(GString *html, const VsReport *report)
{
    const guint count = report->runs->len + 2;

    vs_html_put(
        html, "<h2>%s</h2>\n<p class=\"quiet\">%s</p>\n<p>", _("Pictures"),
        _("These are renders and their translations. The project’s real frames are never shown."));
    for (guint i = 0; i < report->legend->len; i++) {
        const VsLegendEntry *entry = report->legend->pdata[i];

        vs_html_put(html, "<span class=\"key\"><span style=\"color: #%06x\">■</span> %s</span>\n",
                    entry->color, entry->name);
    }
    vs_html_put(html, "</p>\n<table class=\"pictures\">\n<thead><tr>");
    for (guint i = 0; i < count; i++)
        vs_html_put(html, "<th scope=\"col\">%s</th>", picture_title(report, i));
    vs_html_put(html, "</tr></thead>\n");
    for (guint row = 0; row < report->examples->len; row++) {
        const VsExample *example = report->examples->pdata[row];

        vs_html_put(html, "<tbody><tr><th colspan=\"%u\">%s</th></tr>\n<tr>", count,
                    example->caption);
        for (guint i = 0; i < count; i++) {
            if (*example->pictures[i])
                vs_html_put(html, "<td><img alt=\"%s\" src=\"data:image/png;base64,%s\"/></td>\n",
                            picture_title(report, i), example->pictures[i]);
            else
                vs_html_put(html, "<td class=\"quiet\">%s</td>\n", _("None"));
        }
        vs_html_put(html, "</tr></tbody>\n");
    }
    vs_html_put(html, "</table>\n");
}

static void put_source(G_GNUC_UNUSED JsonObject *sources, const char *name, JsonNode *identity,
                       gpointer html)
{
    if (json_node_get_value_type(identity) == G_TYPE_STRING) {
        g_autofree char *start =
            g_utf8_make_valid(json_node_get_string(identity),
                              (gssize)strnlen(json_node_get_string(identity), SHOWN_DIGITS));

        vs_html_put(html, "<li>%s: <code>%s</code></li>\n", name, start);
    }
}

void vs_html_put_report(GString *html, const VsReport *report, const char *title,
                        const char *how_to_read)
{
    /* Translators: the tag of your language, such as "de". */
    vs_html_put(html, "<html lang=\"%s\">\n<head>\n", C_("language tag", "en"));
    g_string_append(html, head);
    vs_html_put(html, "<title>%s</title>\n</head>\n<body>\n<h1>%s</h1>\n", title, title);
    vs_html_put(html, "<p class=\"quiet\">Verisim %s · %s</p>\n<p>%s</p>\n<ul>\n", VS_VERSION,
                report->date, how_to_read);
    for (guint i = 0; i < report->notes->len; i++)
        vs_html_put(html, "<li>%s</li>\n", (const char *)report->notes->pdata[i]);
    vs_html_put(html, "</ul>\n");
    for (guint i = 0; i < report->tables->len; i++)
        put_table(html, report->tables->pdata[i]);
}

char *vs_report_html(const VsReport *report)
{
    GString *html = g_string_new(vs_report_html_start);
    g_autofree char *title = g_strdup_printf(_("Evaluation of %s"), report->project);

    vs_html_put_report(
        html, report, title,
        _("Arrows point towards better, and the best of a row is bold. Under each value is its 95 "
          "percent interval. Where intervals overlap widely, other videos might give another "
          "order."));
    if (report->to_virtual)
        vs_html_put(html, "<p class=\"quiet\">%s</p>\n",
                    _("No pictures are shown, since in this direction all come from patients."));
    else
        put_examples(html, report);
    vs_html_put(html, "<h2>%s</h2>\n<ul class=\"quiet\">\n", _("Checksums of what it came from"));
    json_object_foreach_member(report->sources, put_source, html);
    vs_html_put(html, "</ul>\n</body>\n</html>\n");
    return g_string_free(html, FALSE);
}
