#include "app/datasets/health.h"

#include "app/datasets/classes.h"
#include "app/datasets/paths.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum {
    SPECK = 4,          /* pixels, */
    SPECK_SHARE = 5000, /* or one in so many */
    MOST_VALUES_NAMED = 8,
    COMMON = 10, /* masks, above which a value that merely lacks a name is reported once */
};

void vs_health_find_duplicates(VsDataset *dataset)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];
        const VsFrame *first = g_hash_table_lookup(firsts, &frame->fingerprint);
        g_autofree char *way = first ? vs_path_relative(first->image_path, dataset->folder) : NULL;

        if (first)
            vs_dataset_add_problem(
                dataset, VS_PROBLEM_DUPLICATE, frame->image_path,
                g_strdup_printf(_("It has the same pixels as “%s”"), vs_file_label(way)));
        else if (!frame->blank)
            g_hash_table_insert(firsts, &frame->fingerprint, frame);
    }
}

/* Renders may have any colour. Where the domain is not given, a frame with something labelled in it
 * is given the benefit of the doubt, and so is a folder that is mostly of odd colours. */
void vs_health_find_out_of_body(VsSurvey *survey, const GPtrArray *tallies)
{
    const GPtrArray *frames = survey->dataset->frames;
    gboolean real = survey->options.domain == VS_SCAN_REAL;
    guint count = 0;

    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = frames->pdata[i];
        const GArray *own = tallies->pdata[i];

        frame->out_of_body &= !survey->synthetic && (real || !own || own->len == 1);
        count += frame->out_of_body;
    }
    if (!real && count > frames->len / 2) {
        vs_survey_note(survey, _("Most frames lack the colours of the body. If they are real, they "
                                 "may show the room"));
        return;
    }
    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];

        if (frame->out_of_body)
            vs_dataset_add_problem(
                survey->dataset, VS_PROBLEM_OUT_OF_BODY, frame->image_path,
                g_strdup(_("By its colours it may show the room, not the body")));
    }
}

static gpointer value_of(const VsDataset *dataset, const VsTally *tally)
{
    return GUINT_TO_POINTER(dataset->color_masks ? tally->color : tally->value);
}

/* Those that are declared. Where none is, those that are more than a speck in some mask. */
static GHashTable *find_true_values(const VsSurvey *survey, const GPtrArray *tallies)
{
    GHashTable *values = g_hash_table_new(NULL, NULL);

    g_hash_table_add(values, GUINT_TO_POINTER(survey->complete ? VS_UNSURE : 0));
    for (guint i = 0; i < survey->declared->len; i++)
        g_hash_table_add(values, GUINT_TO_POINTER(((VsClass *)survey->declared->pdata[i])->value));
    for (guint i = 0; i < tallies->len; i++) {
        const GArray *own = tallies->pdata[i];
        VsSize size = ((const VsFrame *)survey->dataset->frames->pdata[i])->size;

        for (guint j = 0; own && j < own->len; j++) {
            const VsTally *tally = &g_array_index(own, VsTally, j);
            gboolean speck =
                (int)tally->pixels <= MAX(SPECK, size.width * size.height / SPECK_SHARE);

            if (tally->value == VS_UNSURE || (survey->declared->len == 0 && !speck))
                g_hash_table_add(values, value_of(survey->dataset, tally));
        }
    }
    return values;
}

/* Such as "7, 9", or an empty text. */
static char *list_strays(const VsSurvey *survey, const GArray *tallies, GHashTable *true_values)
{
    const VsDataset *dataset = survey->dataset;
    GString *list = g_string_new(NULL);

    for (guint i = 0, named = 0; i < tallies->len && named < MOST_VALUES_NAMED; i++) {
        gpointer value = value_of(dataset, &g_array_index(tallies, VsTally, i));
        guint frames = vs_dataset_class(dataset, GPOINTER_TO_UINT(value))->frames;

        if (g_hash_table_contains(true_values, value))
            continue;
        g_string_append(list, named++ ? ", " : "");
        g_string_append_printf(list, dataset->color_masks ? "#%06x" : "%u",
                               GPOINTER_TO_UINT(value));
        if (frames > COMMON && frames > dataset->masks / 2)
            g_hash_table_add(true_values, value);
    }
    return g_string_free_and_steal(list);
}

static char *tell_strays(const VsSurvey *survey, const char *list)
{
    if (survey->complete)
        return g_strdup_printf(_("Values that are no class of the dataset are ignored: %s"), list);
    if (survey->declared->len > 0)
        return g_strdup_printf(_("It has values that the list of classes lacks: %s"), list);
    return g_strdup_printf(_("It has values that are never more than specks: %s"), list);
}

void vs_health_find_strays(const VsSurvey *survey, const GPtrArray *tallies)
{
    g_autoptr(GHashTable) true_values = find_true_values(survey, tallies);

    for (guint i = 0; i < tallies->len; i++) {
        const VsFrame *frame = survey->dataset->frames->pdata[i];
        g_autofree char *list =
            tallies->pdata[i] ? list_strays(survey, tallies->pdata[i], true_values) : NULL;

        if (list && *list)
            vs_dataset_add_problem(survey->dataset, VS_PROBLEM_STRAY_VALUE, frame->mask_path,
                                   tell_strays(survey, list));
    }
}

/* The tally whose colour the earlier masks had under another value, and whose value under another
 * colour, or NULL. */
static const VsTally *find_swapped(const GArray *tallies, GHashTable *values, GHashTable *colors)
{
    for (guint i = 0; i < tallies->len; i++) {
        const VsTally *tally = &g_array_index(tallies, VsTally, i);
        const VsTally *by_value = g_hash_table_lookup(values, GUINT_TO_POINTER(tally->value));
        const VsTally *by_color = g_hash_table_lookup(colors, GUINT_TO_POINTER(tally->color));

        if (by_value && by_color && by_value->color != tally->color)
            return tally;
        if (!by_value)
            g_hash_table_insert(values, GUINT_TO_POINTER(tally->value), (gpointer)tally);
        if (!by_value && !by_color)
            g_hash_table_insert(colors, GUINT_TO_POINTER(tally->color), (gpointer)tally);
    }
    return NULL;
}

void vs_health_find_swapped_palettes(VsDataset *dataset, const GPtrArray *tallies)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) colors = g_hash_table_new(NULL, NULL);

    for (guint i = 0; !dataset->color_masks && i < tallies->len; i++) {
        const VsTally *tally =
            tallies->pdata[i] ? find_swapped(tallies->pdata[i], values, colors) : NULL;

        if (tally)
            vs_dataset_add_problem(
                dataset, VS_PROBLEM_STRAY_VALUE,
                ((const VsFrame *)dataset->frames->pdata[i])->mask_path,
                g_strdup_printf(_("It gives #%06x the value %u, unlike other masks. If the colours "
                                  "are the classes, save the masks as RGB"),
                                tally->color, tally->value));
    }
}
