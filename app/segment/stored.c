#include "app/segment/stored.h"

#include "app/datasets/text.h"
#include "app/jobs/observing.h"
#include "app/project/digest.h"
#include "app/project/document.h"
#include "app/project/project-classes.h"
#include "app/segment/shelf.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/segment/segmenter.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const VsShelf shelf = {"segmenter", "segmenter.json"};

static gboolean check_fits(JsonObject *record, const VsLessons *lessons, GError **error)
{
    if (g_strcmp0(vs_json_text(record, "fingerprint"), lessons->fingerprint) == 0)
        return TRUE;
    return vs_fail(
        error, VS_ERROR_BAD_INPUT, "%s",
        g_strcmp0(vs_json_text(record, "class_fingerprint"), lessons->class_fingerprint) != 0
            ? _("The real classes have changed since the segmenter was trained")
            : _("The real frames, masks or splits have changed since the segmenter was trained"));
}

static gboolean read_stored(VsSegmenter *segmenter, const char *project_folder, GError **error)
{
    g_autoptr(JsonObject) record = vs_shelf_record(&shelf, project_folder, error);
    g_autoptr(GChecksum) identity = g_checksum_new(G_CHECKSUM_SHA256);

    if (!record || !check_fits(record, segmenter->lessons, error))
        return FALSE;
    segmenter->model_path = vs_shelf_find_model(&shelf, project_folder, record, error);
    if (!segmenter->model_path)
        return FALSE;

    vs_checksum_add(identity, "%s %s", vs_json_text(record, "model_sha256"),
                    segmenter->lessons->fingerprint);
    segmenter->identity = g_strdup(g_checksum_get_string(identity));
    segmenter->miou = vs_node_number(json_object_get_member(record, "miou"));
    segmenter->record = g_steal_pointer(&record);
    return TRUE;
}

VsSegmenter *vs_segmenter_open(const char *project_folder, VsProjectSnapshot *snapshot)
{
    g_autoptr(GError) cause = NULL;
    VsSegmenter *segmenter = g_new0(VsSegmenter, 1);

    segmenter->lessons = vs_lessons_new(snapshot, &cause);
    if (!segmenter->lessons) {
        segmenter->state = VS_SEGMENTER_IMPOSSIBLE;
        segmenter->reason = g_strdup(cause->message);
    } else if (vs_shelf_is_empty(&shelf, project_folder)) {
        segmenter->state = VS_SEGMENTER_ABSENT;
        segmenter->reason =
            g_strdup(_("This project has no segmenter yet. “verisim segment” trains one"));
    } else if (!read_stored(segmenter, project_folder, &cause)) {
        segmenter->state = VS_SEGMENTER_STALE;
        segmenter->reason =
            g_strdup_printf(_("%s. “verisim segment” trains it again"), cause->message);
    }
    return segmenter;
}

void vs_segmenter_free(VsSegmenter *segmenter)
{
    g_clear_pointer(&segmenter->lessons, vs_lessons_free);
    g_clear_pointer(&segmenter->record, json_object_unref);
    g_free(segmenter->reason);
    g_free(segmenter->identity);
    g_free(segmenter->model_path);
    g_free(segmenter);
}

gboolean vs_segmenter_finds(const VsSegmenter *segmenter, guint32 plane)
{
    g_autoptr(GPtrArray) classes = vs_json_objects(segmenter->record, "classes");
    JsonObject *class = classes && plane < classes->len ? classes->pdata[plane] : NULL;

    return class && vs_node_number(json_object_get_member(class, "accuracy")) > 0;
}

static VsObserving *observe(JsonObject *record, const char *path, VsEngine *engine, GError **error)
{
    g_autoptr(VsTensorSet) model = vs_shelf_read_model(record, path, error);
    VsSize size;

    return model && vs_segmenter_size(model, &size, error)
               ? vs_observing_new(engine, vs_observe_classes, model, size, error)
               : NULL;
}

VsObserving *vs_segmenter_observe(const VsSegmenter *segmenter, VsEngine *engine, GError **error)
{
    if (segmenter->state == VS_SEGMENTER_READY)
        return observe(segmenter->record, segmenter->model_path, engine, error);
    vs_fail(error, VS_ERROR_BAD_INPUT, "%s", segmenter->reason);
    return NULL;
}

/* By the lessons while their classes are the same, and otherwise by name. */
static gboolean find_planes(JsonObject *record, const VsLessons *lessons,
                            const VsNumbering *numbering, GPtrArray *classes)
{
    g_autoptr(GPtrArray) recorded = vs_json_objects(record, "classes");
    const gboolean same =
        g_strcmp0(vs_json_text(record, "class_fingerprint"), lessons->class_fingerprint) == 0;

    for (guint plane = 0; plane < (same ? lessons->classes->len : recorded->len); plane++) {
        const char *name = same ? ((const VsClass *)lessons->classes->pdata[plane])->name
                                : vs_json_text(recorded->pdata[plane], "name");

        for (guint i = 0; classes->len == plane && i < numbering->classes->len; i++) {
            VsClass *class = numbering->classes->pdata[i];

            if (same ? class->value == ((const VsClass *)lessons->classes->pdata[plane])->value
                     : !class->ignored && vs_class_names_equal(class->name, name))
                g_ptr_array_add(classes, class);
        }
        if (classes->len == plane)
            return FALSE;
    }
    return classes->len > 0;
}

VsObserving *vs_segmenter_observe_any(const char *project_folder, VsProjectSnapshot *snapshot,
                                      VsEngine *engine, const VsNumbering *numbering,
                                      GPtrArray *classes, GError **error)
{
    g_autoptr(VsSegmenter) segmenter = vs_segmenter_open(project_folder, snapshot);
    g_autoptr(JsonObject) record = vs_shelf_record(&shelf, project_folder, NULL);
    g_autofree char *path =
        record ? vs_shelf_find_model(&shelf, project_folder, record, NULL) : NULL;

    if (path && segmenter->lessons && find_planes(record, segmenter->lessons, numbering, classes))
        return observe(record, path, engine, error);
    vs_fail(error, VS_ERROR_BAD_INPUT, "%s",
            segmenter->reason ? segmenter->reason : _("The segmenter has just been replaced"));
    return NULL;
}

int vs_segmenter_lock(const char *project_folder, GError **error)
{
    if (!vs_shelf_is_locked(&shelf, project_folder))
        return vs_shelf_lock(&shelf, project_folder, error);
    vs_fail(error, VS_ERROR_FAILED, _("Another job is training the segmenter of %s now"),
            vs_file_label(project_folder));
    return -1;
}

gboolean vs_segmenter_store(const char *project_folder, const VsLessons *lessons,
                            const VsTensorSet *model, JsonObject *record, GError **error)
{
    json_object_set_string_member(record, "fingerprint", lessons->fingerprint);
    json_object_set_string_member(record, "class_fingerprint", lessons->class_fingerprint);
    return vs_shelf_store(&shelf, project_folder, model, record, error);
}
