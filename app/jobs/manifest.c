#include "app/jobs/manifest.h"

#include "app/project/document.h"

char *vs_export_file(const char *kind, const VsFrame *frame)
{
    return g_strconcat(kind, "/", frame->name, ".png", NULL);
}

static JsonObject *describe_class(const VsClass *class, JsonArray *array)
{
    JsonObject *entry = vs_json_add_element(array);
    g_autofree char *color = g_strdup_printf("#%06x", class->color);

    json_object_set_int_member(entry, "value", class->value);
    json_object_set_string_member(entry, "name", class->name);
    json_object_set_string_member(entry, "color", color);
    json_object_set_boolean_member(entry, "ignored", class->ignored);
    return entry;
}

void vs_describe_classes(const GPtrArray *classes, JsonObject *object)
{
    JsonArray *array = vs_json_add_array(object, "classes");

    for (guint i = 0; i < classes->len; i++) {
        const VsClass *class = classes->pdata[i];
        JsonObject *entry = describe_class(class, array);
        json_object_set_int_member(entry, "frames", class->frames);
        json_object_set_double_member(entry, "share", class->share);
    }
}

static void describe_left_out(const VsExportPlan *plan, JsonObject *object)
{
    JsonArray *array = vs_json_add_array(object, "left_out");

    for (guint i = 0; i < plan->left_out->len; i++) {
        const VsLeftOut *file = plan->left_out->pdata[i];
        JsonObject *entry = vs_json_add_element(array);
        json_object_set_string_member(entry, "file", file->name);
        json_object_set_string_member(entry, "reason", file->reason);
        json_object_set_string_member(entry, "cause", file->cause);
    }
}

/* A dataset is passed on, so it names no folder of the machine that made it. */
static void describe_frame(const VsFrame *frame, JsonObject *entry)
{
    g_autofree char *image = vs_export_file(VS_EXPORT_IMAGES, frame);
    g_autofree char *mask = frame->mask_path ? vs_export_file(VS_EXPORT_MASKS, frame) : NULL;
    g_autofree char *source = g_filename_display_basename(frame->image_path);

    json_object_set_string_member(entry, "name", frame->name);
    json_object_set_string_member(entry, "image", image);
    json_object_set_string_member(entry, "mask", mask);
    json_object_set_string_member(entry, "split", vs_split_name(frame->split));
    json_object_set_string_member(entry, "group", frame->group);
    json_object_set_int_member(entry, "width", frame->size.width);
    json_object_set_int_member(entry, "height", frame->size.height);
    json_object_set_string_member(entry, "source", source);
}

/* With this file the export reads back into a project under the same class names. */
static gboolean write_class_names(const GPtrArray *classes, const char *folder, GError **error)
{
    g_autoptr(JsonObject) document = json_object_new();
    JsonArray *array = vs_json_add_array(document, "classes");

    for (guint i = 0; i < classes->len; i++) {
        const VsClass *class = classes->pdata[i];
        if (class->named)
            describe_class(class, array);
    }
    return json_array_get_length(array) == 0 ||
           vs_document_write(document, folder, "classes.json", error);
}

gboolean vs_manifest_write(const VsExportPlan *plan, const VsOrigin *origin, const char *folder,
                           GError **error)
{
    const GPtrArray *classes = plan->snapshot->domains[VS_SYNTHETIC].classes;
    g_autoptr(JsonObject) manifest = vs_document_new("verisim-dataset");
    JsonObject *run = vs_json_add_object(manifest, "run");

    json_object_set_string_member(run, "name", origin->run);
    json_object_set_string_member(run, "model_sha256", origin->model_sha256);
    json_object_set_boolean_member(run, "finished", origin->record->state == VS_RUN_FINISHED);
    vs_run_record_describe(origin->record, run);
    vs_describe_classes(classes, manifest);

    JsonArray *frames = vs_json_add_array(manifest, "frames");
    for (guint i = 0; i < plan->frames->len; i++)
        describe_frame(plan->frames->pdata[i], vs_json_add_element(frames));
    describe_left_out(plan, manifest);
    return write_class_names(classes, folder, error) &&
           vs_document_write(manifest, folder, VS_MANIFEST, error);
}
