#include "app/video/selection.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

VsSelection *vs_selection_new_for_translation(void)
{
    return vs_selection_copy(
        &(VsSelection){.to = INFINITY, .mask_text = TRUE, .drop_out_of_body = TRUE});
}

VsSelection *vs_selection_new_for_training(void)
{
    VsSelection *selection = vs_selection_new_for_translation();

    selection->rate = VS_USUAL_RATE;
    selection->cap = VS_USUAL_CAP;
    selection->drop_duplicates = selection->crop_bars = TRUE;
    return selection;
}

VsSelection *vs_selection_copy(const VsSelection *selection)
{
    VsSelection *copy = g_memdup2(selection, sizeof *selection);

    copy->phases = g_strdupv(selection->phases);
    copy->list = g_strdup(selection->list);
    if (copy->footage)
        vs_footage_ref(copy->footage);
    return copy;
}

void vs_selection_free(VsSelection *selection)
{
    g_strfreev(selection->phases);
    g_free(selection->list);
    g_clear_pointer(&selection->footage, vs_footage_unref);
    g_free(selection);
}

/* With a point or a comma. Anything else, and so any negative number, gives NAN. */
static double parse_decimal(char *text)
{
    char *end = NULL;

    g_strdelimit(g_strstrip(text), ",", '.');

    double number = g_ascii_strtod(text, &end);

    return end > text && !*end && !text[strspn(text, "0123456789.")] ? number : NAN;
}

gboolean vs_time_parse(const char *text, double *seconds, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    double sum = *parts ? 0 : NAN;

    for (guint i = 0; parts[i]; i++) {
        double part = parse_decimal(parts[i]);

        sum = i > 0 && part >= 60 ? NAN : sum * 60 + part;
    }
    *seconds = sum;
    return isfinite(sum) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is not a time: write seconds, MM:SS or HH:MM:SS"), vs_file_label(text));
}

gboolean vs_rate_parse(const char *text, double *rate, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);

    *rate = *parts ? parse_decimal(parts[0]) / (parts[1] ? parse_decimal(parts[1]) : 1) : NAN;
    if (isfinite(*rate) && *rate > 0)
        return TRUE;
    *rate = 0;
    return g_ascii_strcasecmp(text, "all") == 0 ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is not a rate: write frames a second, such as 5 or 1/30, or “all”"),
                   vs_file_label(text));
}

char *vs_time_text(double seconds)
{
    long tenths = lround(seconds * 10), minutes = tenths / 600;

    return minutes < 60 ? g_strdup_printf("%ld:%02ld.%ld", minutes, tenths / 10 % 60, tenths % 10)
                        : g_strdup_printf("%ld:%02ld:%02ld.%ld", minutes / 60, minutes % 60,
                                          tenths / 10 % 60, tenths % 10);
}
