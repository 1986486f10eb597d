#include "app/datasets/lens-file.h"

#include "app/datasets/poses.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { LARGEST_FILE = 16 << 20 };

/* JSON, XML and OpenCV's YAML, which YAML parsers refuse, all put a value after its key. So one
 * pattern finds the value in any of them. */
static char *find_value(const char *text, const char *keys, const char *value_pattern)
{
    g_autofree char *pattern = g_strdup_printf(
        "(?<![\\w/])(?:%s)(?:[\"']?\\s*[:=]|(?:\\s[^<>]*)?>)\\s*%s", keys, value_pattern);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* A number, a list, nested lists, or the data of one of OpenCV's matrices. Empty if there is none.
 */
static GArray *find_numbers(const char *text, const char *keys)
{
    g_autofree char *value = find_value(text, keys,
                                        "(?:(?=[^-+.\\d\\[]).{0,200}?\\bdata\"?\\s*[:>])?((?:[-"
                                        "\\s\\[\\],\"]|[+.\\d]+(?:[eE][-+]?\\d+)?)++)");
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));

    for (char *next = value, *end; next && *next; next = MAX(end, next + 1)) {
        double number = g_ascii_strtod(next, &end);

        if (end > next)
            g_array_append_val(numbers, number);
    }
    return numbers;
}

static double find_number(const char *text, const char *keys, double otherwise)
{
    g_autoptr(GArray) numbers = find_numbers(text, keys);

    return numbers->len == 1 ? g_array_index(numbers, double, 0) : otherwise;
}

static gboolean read_model(const char *text, VsLens *lens, GError **error)
{
    static const char *const spellings[VS_LENS_MODEL_COUNT][6] = {
        {"pinhole", "opencv", "plumb_bob", "rational_polynomial", "radtan"},
        {"fisheye", "opencv_fisheye", "equidistant", "kannala_brandt"},
        {"scaramuzza", "omnidirectional"},
    };
    g_autofree char *name = find_value(text, "(?:distortion_)?model", "[\"']?([\\w-]+)");
    g_autofree char *lower = g_ascii_strdown(name ? name : "pinhole", -1);

    for (lens->model = 0; !g_strv_contains(spellings[lens->model], lower);)
        if (++lens->model == VS_LENS_MODEL_COUNT)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("Its model is “%s”, and not pinhole, fisheye or scaramuzza"), name);
    if (!name && find_number(text, "fisheye_model", 0) != 0)
        lens->model = VS_LENS_FISHEYE;
    if (!name && find_number(text, "a0", 0) != 0)
        lens->model = VS_LENS_SCARAMUZZA;
    return TRUE;
}

static gboolean read_terms(const char *text, VsLens *lens, GError **error)
{
    const char *const *names = vs_lens_term_names(lens->model);
    guint count = g_strv_length((GStrv)names);
    g_autoptr(GArray) list = find_numbers(text, "(?i:dist(?:ortion)?(?:_?coeff?(?:icient)?s?)?)|D");

    for (guint i = 0; i < count; i++)
        lens->terms[i] = find_number(text, names[i], g_str_equal(names[i], "c"));
    for (guint i = 0; i < list->len; i++) {
        if (i < count)
            lens->terms[i] = g_array_index(list, double, i);
        else if (g_array_index(list, double, i) != 0)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("It has %u distortion coefficients, but the model “%s” takes %u"),
                           list->len, vs_lens_model_name(lens->model), count);
    }
    return TRUE;
}

static gboolean read_matrix(const char *text, VsLens *lens, GError **error)
{
    g_auto(GStrv) lines = vs_span_lines((VsTextSpan){text, strlen(text)});
    g_autoptr(GArray) bare = vs_numbers_parse(lines);
    g_autoptr(GArray) named = find_numbers(text, "(?i:camera_?matrix|intrinsic_?matrix)|K|mtx");
    const GArray *matrix = bare ? bare : named;

    lens->fx = find_number(text, "fx", NAN);
    lens->fy = find_number(text, "fy", NAN);
    lens->cx = find_number(text, "cx", NAN);
    lens->cy = find_number(text, "cy", NAN);
    if (matrix->len == 9) {
        const double *k = &g_array_index(matrix, double, 0);
        gboolean by_columns = k[2] == 0 && k[5] == 0;

        lens->fx = k[0];
        lens->fy = k[4];
        lens->cx = k[by_columns ? 6 : 2];
        lens->cy = k[by_columns ? 7 : 5];
    }
    if (lens->model == VS_LENS_SCARAMUZZA) {
        lens->fx = lens->fy = 0;
        return (lens->terms[0] > 0 && isfinite(lens->cx + lens->cy)) ||
               vs_fail(error, VS_ERROR_BAD_INPUT, _("It needs cx, cy and an a0 above 0"));
    }
    if (!isfinite(lens->fx + lens->fy + lens->cx + lens->cy))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("It has neither a 3×3 camera matrix nor all of fx, fy, cx and cy"));
    return (lens->fx > 0 && lens->fy > 0) ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("Its focal lengths must be above 0"));
}

gboolean vs_lens_parse(const char *text, VsLens *lens, GError **error)
{
    double width = find_number(text, "(?i:(?:image_?)?width)", 0);
    double height = find_number(text, "(?i:(?:image_?)?height)", 0);

    *lens = (VsLens){0};
    if (MIN(width, height) >= 1 && MAX(width, height) <= VS_IMAGE_MAX_SIDE)
        lens->size = (VsSize){(int)width, (int)height};
    return read_model(text, lens, error) && read_terms(text, lens, error) &&
           read_matrix(text, lens, error);
}

gboolean vs_lens_read(const char *path, VsLens *lens, GError **error)
{
    g_autoptr(GBytes) bytes = vs_file_read(path, LARGEST_FILE, error);

    if (!bytes)
        return FALSE;

    g_autofree char *text = vs_span_decode(vs_span_of(bytes));
    g_autoptr(GRegex) comments = g_regex_new("(^|\\s)#.*", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(comments, text ? text : "", -1, 0, "", 0, NULL);

    if (vs_lens_parse(bare, lens, error))
        return TRUE;
    vs_file_blame(path, error);
    return FALSE;
}
