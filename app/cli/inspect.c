#include "app/cli/content.h"
#include "app/cli/overview.h"
#include "app/cli/terminal.h"
#include "app/cli/video.h"
#include "app/jobs/import.h"
#include "app/jobs/manifest.h"
#include "app/video/footage.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *masks;

static const GOptionEntry options[] = {
    VS_OPTION("masks", &masks, "DIR",
              N_("The masks, if they are not found: a folder, a COCO file or a pattern with *")),
    G_OPTION_ENTRY_NULL,
};

static void tell_extras(VsCall *call, const VsDataset *dataset)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    JsonArray *names = vs_json_add_array(call->json, "groups");
    guint depth = 0, poses = 0, splits[VS_SPLIT_COUNT] = {0};

    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];

        depth += frame->depth_path != NULL;
        poses += frame->pose != NULL;
        splits[frame->split]++;
        if (g_hash_table_add(groups, frame->group))
            json_array_add_string_element(names, frame->group);
    }

    JsonObject *counts = vs_json_add_object(call->json, "splits");
    JsonNode *camera = dataset->camera ? json_from_string(dataset->camera, NULL) : NULL;

    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++)
        json_object_set_int_member(counts, vs_split_name(split), splits[split]);
    json_object_set_int_member(call->json, "depth", depth);
    json_object_set_double_member(call->json, "depth_unit_mm", dataset->depth_unit_mm);
    json_object_set_int_member(call->json, "poses", poses);
    json_object_set_member(call->json, "camera", camera ? camera : json_node_new(JSON_NODE_NULL));
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "  %u group", "  %u groups", g_hash_table_size(groups)),
           g_hash_table_size(groups));
    if (depth || poses)
        vs_say(call, _("  %u with depth, %u with a pose"), depth, poses);
}

static void tell_notes(VsCall *call, const GPtrArray *notes)
{
    JsonArray *array = vs_json_add_array(call->json, "notes");

    for (guint i = 0; i < notes->len; i++) {
        json_array_add_string_element(array, notes->pdata[i]);
        vs_say(call, _("  Note: %s"), (const char *)notes->pdata[i]);
    }
}

static gboolean run(VsCall *call, GError **error)
{
    if (!masks && vs_is_project(call->operands[0]))
        return vs_inspect_project(call, error);

    if (vs_path_is_footage(call->operands[0]))
        return vs_inspect_footage(call, call->operands[0], error);

    g_autoptr(VsJob) job = vs_scan_job_new(call->operands[0], masks);

    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsDataset *dataset = vs_scan_job_result(job);
    json_object_set_string_member(call->json, "layout", dataset->layout);
    json_object_set_int_member(call->json, "frames", dataset->frames->len);
    json_object_set_int_member(call->json, "masks", dataset->masks);
    vs_put_path(call->json, "mask_folder", dataset->mask_folder);
    vs_describe_classes(dataset->classes, call->json);

    vs_say(call, _("Layout: %s"), dataset->layout);
    if (dataset->mask_folder)
        vs_say(call, _("Masks: %s"), vs_file_label(dataset->mask_folder));
    vs_say_frames(call, vs_file_label(call->operands[0]), dataset->frames, dataset->classes);
    tell_extras(call, dataset);
    tell_notes(call, dataset->notes);
    vs_tell_problems(call, vs_json_add_array(call->json, "problems"), dataset->problems);
    return TRUE;
}

const VsCommand vs_inspect_command = {
    .name = "inspect",
    .operands = "PATH",
    .summary = N_("Says what a folder holds: frames, masks, classes and problems"),
    .options = options,
    .run = run,
};
