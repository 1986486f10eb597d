#include "app/datasets/survey.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { MOST_CHOICES_NAMED = 12 };

static void free_picture(gpointer picture)
{
    g_free(((VsPicture *)picture)->path);
    g_free(picture);
}

void vs_survey_init(VsSurvey *survey, const VsScanOptions *options, GCancellable *cancellable)
{
    *survey = (VsSurvey){
        .dataset = vs_dataset_new(),
        .options = *options,
        .synthetic = options->domain == VS_SCAN_SYNTHETIC,
        .quiet.cancellable = cancellable,
        .finder = vs_finder_new(),
        .pictures = g_ptr_array_new_with_free_func(free_picture),
        .documents = g_ptr_array_new_with_free_func(g_free),
        .unlabelled = g_hash_table_new(NULL, NULL),
        .declared = g_ptr_array_new_with_free_func((GDestroyNotify)vs_class_free),
        .alternative = g_ptr_array_new_with_free_func((GDestroyNotify)vs_class_free),
    };
}

void vs_survey_clear(VsSurvey *survey)
{
    g_clear_pointer(&survey->dataset, vs_dataset_free);
    vs_finder_free(survey->finder);
    g_ptr_array_unref(survey->pictures);
    g_ptr_array_unref(survey->documents);
    g_hash_table_unref(survey->unlabelled);
    g_ptr_array_unref(survey->declared);
    g_ptr_array_unref(survey->alternative);
    g_free(survey->class_file);
}

VsPicture *vs_survey_add_picture(VsSurvey *survey, const char *path, VsRole role)
{
    VsPicture *picture = g_new(VsPicture, 1);

    *picture = (VsPicture){.path = g_strdup(path), .role = role};
    g_ptr_array_add(survey->pictures, picture);
    return picture;
}

GPtrArray *vs_survey_paths(const VsSurvey *survey, VsRole role)
{
    GPtrArray *paths = g_ptr_array_new();

    for (guint i = 0; i < survey->pictures->len; i++) {
        const VsPicture *picture = survey->pictures->pdata[i];

        if (picture->role == role)
            g_ptr_array_add(paths, picture->path);
    }
    return paths;
}

GPtrArray *vs_survey_frame_paths(const VsSurvey *survey)
{
    const GPtrArray *frames = survey->dataset->frames;
    GPtrArray *paths = g_ptr_array_sized_new(frames->len);

    for (guint i = 0; i < frames->len; i++)
        g_ptr_array_add(paths, ((VsFrame *)frames->pdata[i])->image_path);
    return paths;
}

const char *vs_survey_named_folder(const VsSurvey *survey)
{
    return survey->options.masks ? survey->dataset->mask_folder : NULL;
}

gboolean vs_survey_has_labels(const VsSurvey *survey)
{
    for (guint i = 0; i < survey->dataset->frames->len; i++)
        if (((const VsFrame *)survey->dataset->frames->pdata[i])->mask_path)
            return TRUE;
    return FALSE;
}

void vs_survey_note(VsSurvey *survey, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    char *note = g_utf8_make_valid(text, -1);

    if (g_ptr_array_find_with_equal_func(survey->dataset->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(survey->dataset->notes, note);
}

void vs_survey_report(VsSurvey *survey, VsProblemKind kind, const char *path, const GError *cause)
{
    vs_dataset_add_problem(survey->dataset, kind, path, g_strdup(vs_file_cause(path, cause)));
}

gboolean vs_survey_ask(const VsSurvey *survey, const GPtrArray *choices, GError **error)
{
    static const char *const options[] = {[VS_SCAN_ANY] = "--masks",
                                          [VS_SCAN_SYNTHETIC] = "--synthetic-masks",
                                          [VS_SCAN_REAL] = "--real-masks"};
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < MIN(choices->len, MOST_CHOICES_NAMED); i++) {
        g_autofree char *quoted = g_shell_quote(vs_file_label(choices->pdata[i]));

        g_strv_builder_add(kept, choices->pdata[i]);
        g_string_append_printf(list, "\n  %s %s", options[survey->options.domain], quoted);
    }
    if (survey->options.choices)
        *survey->options.choices = g_strv_builder_end(kept);
    return vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("“%s” has %u sets of masks that could be its labels. Choose one:%s"),
                   vs_file_label(survey->dataset->folder), choices->len, list->str);
}
