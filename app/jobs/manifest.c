#include "app/jobs/manifest.h"

#include "app/datasets/paths.h"
#include "app/export/files.h"
#include "app/export/geometry.h"
#include "app/export/reviewed.h"
#include "app/export/spool.h"
#include "app/project/document.h"

static JsonObject *describe_counted_class(const VsClass *class, JsonArray *array)
{
    JsonObject *entry = vs_describe_class(class, array);

    json_object_set_int_member(entry, "frames", class->frames);
    json_object_set_double_member(entry, "share", class->share);
    return entry;
}

void vs_describe_classes(const GPtrArray *classes, JsonObject *object)
{
    JsonArray *array = vs_json_add_array(object, "classes");

    for (guint i = 0; i < classes->len; i++)
        describe_counted_class(classes->pdata[i], array);
}

static void describe_legend(const VsLegend *legend, JsonObject *manifest)
{
    JsonArray *array = vs_json_add_array(manifest, "classes");
    const VsLegendEntry *uncovered = legend->background;

    for (guint i = 0; i < legend->count; i++) {
        const VsLegendEntry *entry = &legend->entries[i];
        JsonObject *object = describe_counted_class(entry->class, array);

        json_object_set_boolean_member(object, "named", entry->class->named);
        if (entry->stored == VS_NOT_STORED)
            json_object_set_null_member(object, "stored");
        else
            json_object_set_int_member(object, "stored", entry->stored);
        if (!uncovered && entry->stored == VS_NOT_STORED)
            uncovered = entry;
    }
    if (uncovered)
        json_object_set_int_member(manifest, "background", uncovered->class->value);
}

/* A dataset is passed on, so it names no folder of the machine that made it. */
static char *without_folders(const char *cause)
{
    g_autoptr(GRegex) folders = g_regex_new("(?<![\\w/])/.*/", 0, 0, NULL);

    return g_regex_replace_literal(folders, cause, -1, 0, "", 0, NULL);
}

/* Real frames are only counted. */
static void describe_left_out(const VsExportPlan *plan, JsonObject *manifest)
{
    JsonArray *array = vs_json_add_array(manifest, "left_out");
    guint real = 0;

    for (guint i = 0; i < plan->left_out->len; i++) {
        const VsExportOmission *omission = plan->left_out->pdata[i];

        real += omission->real;
        if (omission->real)
            continue;

        JsonObject *entry = vs_json_add_element(array);
        g_autofree char *cause = without_folders(omission->cause);

        json_object_set_string_member(entry, "file", omission->name);
        json_object_set_string_member(entry, "reason", omission->reason);
        json_object_set_string_member(entry, "cause", cause);
    }
    if (vs_export_plan_takes_real(plan))
        json_object_set_int_member(manifest, "real_left_out", real);
}

static void put_level(JsonObject *object, const char *key, gboolean known, float level)
{
    if (known)
        json_object_set_double_member(object, key, vs_level_digits(level));
    else
        json_object_set_null_member(object, key);
}

static void describe_filter(const VsExportPlan *plan, JsonObject *manifest)
{
    const VsDistortionFilter filter = plan->options.filter;
    JsonObject *object = vs_json_add_object(manifest, "distortion");
    JsonArray *signals = vs_json_add_array(object, "signals");

    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        if (vs_scores_have(plan->scores, signal))
            json_array_add_string_element(signals, vs_signal_name(signal));
    json_object_set_string_member(object, "identity", vs_scores_identity(plan->scores));
    put_level(object, "max_score", filter.max_score > 0, filter.max_score);
    put_level(object, "ignore_from", filter.ignore_from > 0, filter.ignore_from);
    if (plan->marked)
        json_object_set_int_member(object, "ignored_value", plan->marked->value);
    else
        json_object_set_null_member(object, "ignored_value");
}

static void describe_label(const VsExportItem *item, JsonObject *entry)
{
    const VsAnnotation *edit = item->pick.edit;
    const char *authorship = vs_authorship_name(edit ? edit->authorship : VS_AS_SOURCE);

    json_object_set_string_member(entry, "label", item->has_label ? authorship : NULL);
    if (edit)
        json_object_set_int_member(entry, "label_edited", edit->time);
    else
        json_object_set_null_member(entry, "label_edited");
}

static JsonObject *describe_frame(const VsExportWriter *writer, const VsExportItem *item,
                                  const VsOrigin *origin)
{
    const VsExportFormat *format = writer->plan->options.format;
    const VsFrame *frame = item->frame;
    const VsScoredFrame *scored = vs_export_plan_scored(writer->plan, item);
    const char *model =
        vs_pick_is_earlier(&item->pick) ? item->pick.kept->origin : origin->model_sha256;
    JsonObject *entry = json_object_new();
    g_autofree char *image = format->image_file(item);
    g_autofree char *mask = item->has_label ? format->label_file(item) : NULL;
    g_autofree char *source = item->real ? NULL : g_filename_display_basename(frame->image_path);

    json_object_set_string_member(entry, "name", item->name);
    json_object_set_string_member(entry, "image", image);
    json_object_set_string_member(entry, "mask", mask);
    json_object_set_string_member(entry, "split", vs_split_name(frame->split));
    json_object_set_string_member(entry, "group", item->group);
    json_object_set_int_member(entry, "width", frame->size.width);
    json_object_set_int_member(entry, "height", frame->size.height);
    json_object_set_string_member(entry, "domain", item->real ? "real" : "synthetic");
    json_object_set_boolean_member(entry, "translated", item->translated);
    json_object_set_string_member(entry, "source", source);
    json_object_set_string_member(entry, "model_sha256", item->translated ? model : NULL);
    put_level(entry, "distortion", scored != NULL, scored ? scored->scores[VS_SIGNAL_COMBINED] : 0);
    describe_label(item, entry);
    vs_export_describe_verdict(item, entry);
    json_object_set_string_member(entry, "depth", vs_export_depth_file(writer, item));

    JsonArray *pose = frame->pose ? vs_json_add_array(entry, "pose") : NULL;

    for (int i = 0; pose && i < VS_POSE_NUMBERS; i++)
        json_array_add_double_element(pose, frame->pose[i]);
    return entry;
}

static JsonObject *describe_head(const VsExportWriter *writer, const VsOrigin *origin)
{
    const VsExportPlan *plan = writer->plan;
    JsonObject *manifest = vs_document_new("verisim-dataset");

    json_object_set_string_member(manifest, "layout", plan->options.format->name);
    json_object_set_string_member(manifest, "verisim", VS_VERSION);
    json_object_set_string_member(manifest, "precision", origin->precision);
    json_object_set_string_member(manifest, "direction",
                                  plan->source == VS_REAL ? "to-virtual" : "to-real");

    JsonObject *run = vs_json_add_object(manifest, "run");

    json_object_set_string_member(run, "name", origin->run);
    json_object_set_string_member(run, "model_sha256", origin->model_sha256);
    json_object_set_boolean_member(run, "finished", origin->record->state == VS_RUN_FINISHED);
    vs_run_record_describe(origin->record, run);
    if (origin->key)
        json_object_set_string_member(manifest, "key", vs_path_name(origin->key));
    describe_legend(writer->legend, manifest);
    json_object_set_boolean_member(manifest, "color_masks", plan->numbering->color_masks);
    vs_describe_loss(writer->loss, manifest);
    if (plan->scores)
        describe_filter(plan, manifest);
    vs_export_describe_reviews(plan, manifest);
    describe_left_out(plan, manifest);
    return manifest;
}

void vs_describe_loss(VsExportLoss loss, JsonObject *object)
{
    if (!loss.measured)
        return;
    json_object_set_double_member(object, "overlap", loss.overlap);
    json_object_set_int_member(object, "ignored_pixels_lost", (gint64)loss.ignored_pixels);
}

gboolean vs_manifest_write(const VsExportWriter *writer, const VsOrigin *origin, GError **error)
{
    const VsDataset *common = vs_export_common_camera(writer->plan);
    g_autoptr(VsSpool) spool = vs_spool_new(writer->folder, VS_MANIFEST);
    g_autoptr(JsonObject) head = describe_head(writer, origin);

    if (common)
        vs_export_describe_camera(common, head);
    vs_spool_begin_json(spool, head);
    vs_spool_begin_list(spool, "frames");
    for (guint i = 0; i < writer->plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(writer->plan, i);
        g_autoptr(JsonObject) entry = describe_frame(writer, item, origin);

        if (!common)
            vs_export_describe_camera(item->frame->dataset, entry);
        if (!vs_spool_add_element(spool, entry, error))
            return FALSE;
    }
    vs_spool_end_list(spool);
    return vs_spool_end_json(spool, error);
}
