#include "app/evaluate/options.h"

#include "app/datasets/text.h"
#include "app/distortion/maps.h"
#include "app/evaluate/report-json.h"
#include "app/project/document.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

VsSegmentOptions vs_evaluate_segmenters(const VsEvaluateOptions *options)
{
    return (VsSegmentOptions){.steps = options->steps,
                              .seed = options->seed,
                              .size = options->size,
                              .encoder = options->encoder};
}

gboolean vs_evaluate_options_check(const VsEvaluateOptions *options, GError **error)
{
    static const char *const networks[] = {"fid-inception", "resnet18", "resnet34",
                                           "resnet50",      "none",     NULL};
    const VsSegmentOptions segmenters = vs_evaluate_segmenters(options);
    g_autofree char *list = g_strjoinv(", ", (GStrv)networks);

    if (options->features && !g_strv_contains(networks, options->features))
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("“%s” is not one of %s"),
                       options->features, list);
    return vs_segment_options_check(&segmenters, error);
}

gboolean vs_evaluate_measures_realism(const VsEvaluateOptions *options)
{
    return g_strcmp0(options->features, "none") != 0;
}

gboolean vs_evaluate_filters(const VsEvaluateOptions *options)
{
    return options->max_distortion > 0 || options->ignore_distorted;
}

JsonObject *vs_evaluate_options_to_json(const VsEvaluateOptions *options)
{
    JsonObject *json = json_object_new();

    json_object_set_boolean_member(json, "paper", options->paper);
    json_object_set_int_member(json, "frames", options->frames);
    json_object_set_int_member(json, "seed", (gint64)options->seed);
    json_object_set_string_member(json, "features", options->features);
    json_object_set_boolean_member(json, "no_baseline", options->no_baseline);
    json_object_set_boolean_member(json, "spares_test", options->spares_test);
    json_object_set_int_member(json, "steps", options->steps);
    json_object_set_int_member(json, "width", options->size.width);
    json_object_set_int_member(json, "height", options->size.height);
    json_object_set_string_member(json, "encoder", options->encoder);
    json_object_set_boolean_member(json, "downstream",
                                   options->downstream || options->paper || options->class ||
                                       vs_evaluate_filters(options));
    json_object_set_string_member(json, "class", options->class);
    json_object_set_double_member(json, "max_distortion", vs_level_digits(options->max_distortion));
    json_object_set_boolean_member(json, "ignore_distorted", options->ignore_distorted);
    return json;
}

static int count_of(JsonObject *json, const char *key)
{
    const gint64 count = vs_json_count(json, key);

    return (int)CLAMP(count, 0, G_MAXINT);
}

VsEvaluateOptions vs_evaluate_options_from_json(JsonObject *json)
{
    return (VsEvaluateOptions){
        .paper = vs_json_is_true(json, "paper"),
        .frames = count_of(json, "frames"),
        .seed = (guint64)vs_json_count(json, "seed"),
        .features = vs_json_text(json, "features"),
        .no_baseline = vs_json_is_true(json, "no_baseline"),
        .spares_test = vs_json_is_true(json, "spares_test"),
        .steps = count_of(json, "steps"),
        .size = {count_of(json, "width"), count_of(json, "height")},
        .encoder = vs_json_text(json, "encoder"),
        .downstream = vs_json_is_true(json, "downstream"),
        .class = vs_json_text(json, "class"),
        .max_distortion = (float)vs_node_number(json_object_get_member(json, "max_distortion")),
        .ignore_distorted = vs_json_is_true(json, "ignore_distorted"),
    };
}
