#include "app/cli/command.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-curves.h"
#include "app/project/run-monitor.h"
#include "app/project/run-record.h"
#include "app/project/run-steps.h"

#include <glib/gi18n-lib.h>

typedef struct {
    const char *name;
    char *folder;
    VsRunRecord *record; /* NULL if it cannot be read */
    GError *error;
} Run;

static void clear_run(gpointer data)
{
    Run *run = data;

    g_free(run->folder);
    g_clear_pointer(&run->record, vs_run_record_free);
    g_clear_error(&run->error);
}

static int compare_ages(gconstpointer a, gconstpointer b)
{
    const VsRunRecord *first = ((const Run *)a)->record, *second = ((const Run *)b)->record;
    gint64 one = first ? first->created : 0, other = second ? second->created : 0;

    return (one > other) - (one < other);
}

/* Against its parent, or else its method's defaults. Both have their newest settings. */
static void tell_differences(VsCall *call, JsonObject *entry, const Run *run, const Run *parent,
                             int indent)
{
    g_autoptr(VsSettings) own = vs_run_settings_at(run->record, G_MAXINT);
    g_autoptr(VsSettings) base =
        parent && parent->record->settings
            ? vs_run_settings_at(parent->record, G_MAXINT)
            : vs_settings_new(vs_settings_method(own), vs_settings_preset(own), NULL);
    g_autoptr(GArray) differences = vs_settings_differences(base, own);
    g_autofree char *text = vs_differences_text(differences);
    JsonArray *list = vs_json_add_array(entry, "differences");

    for (guint i = 0; i < differences->len; i++) {
        const VsDifference *difference = &g_array_index(differences, VsDifference, i);
        JsonObject *element = vs_json_add_element(list);

        json_object_set_string_member(element, "setting", difference->name);
        json_object_set_string_member(element, "from", difference->first);
        json_object_set_string_member(element, "to", difference->second);
    }
    if (differences->len > 0)
        vs_say(call, _("%*sagainst %s: %s"), indent, "", parent ? parent->name : _("the defaults"),
               text);
}

static void tell_checkpoints(VsCall *call, JsonObject *entry, const Run *run, int indent)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(run->folder);
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(run->folder);
    g_autofree char *text = vs_steps_text(steps);
    JsonArray *list = vs_json_add_array(entry, "checkpoints");

    for (guint i = 0; i < steps->len; i++)
        json_array_add_int_element(list, g_array_index(steps, int, i));
    if (monitor->best_step > 0) {
        json_object_set_int_member(entry, "best", monitor->best_step);
        vs_say(call, _("%*scheckpoints: %s; the best is %d"), indent, "", text, monitor->best_step);
    } else if (steps->len > 0) {
        vs_say(call, _("%*scheckpoints: %s"), indent, "", text);
    }
}

static void tell_origin(VsCall *call, const VsRunRecord *record, gboolean has_parent, int indent)
{
    const VsLineage *lineage = &record->lineage;
    const char *gone = has_parent ? "" : _(", which is not in this project");

    if (lineage->origin == VS_ORIGIN_FORK)
        vs_say(call, _("%*sforked at step %d from %s%s"), indent, "", lineage->step,
               lineage->parent, gone);
    else if (lineage->origin == VS_ORIGIN_REPLAY)
        vs_say(call, _("%*sa replay of %s%s"), indent, "", lineage->parent, gone);
    if (record->replay_summary)
        vs_say(call, "%*s%s", indent, "", record->replay_summary);
}

static void tell_trained(VsCall *call, JsonObject *entry, const Run *run, const Run *parent,
                         const char *head, int indent)
{
    const VsRunRecord *record = run->record;
    VsRunState state = vs_run_true_state(record->state, vs_run_is_locked(run->folder));
    g_autoptr(VsCurveReader) reader = vs_curve_reader_new(run->folder);
    g_autoptr(VsCurves) curves = vs_curve_reader_read(reader);
    int done = MAX(curves->steps, vs_run_reached(record));

    json_object_set_string_member(entry, "state", vs_run_state_name(state));
    json_object_set_int_member(entry, "steps", done);
    json_object_set_int_member(entry, "total", vs_run_total(record));
    vs_say(call, _("%s  %s, %s, at step %d of %d"), head, vs_settings_method(record->settings),
           vs_run_state_name(state), done, vs_run_total(record));
    if (state == VS_RUN_FAILED && record->message) {
        json_object_set_string_member(entry, "message", record->message);
        vs_say(call, "%*s%s", indent, "", record->message);
    }
    tell_origin(call, record, parent != NULL, indent);
    tell_differences(call, entry, run, parent, indent);
    tell_checkpoints(call, entry, run, indent);
}

static void tell_run(VsCall *call, JsonObject *entry, const GArray *runs, VsTreeRow row)
{
    enum { LEVEL = 4 };
    const Run *run = &g_array_index(runs, Run, row.run);
    const Run *parent = row.parent >= 0 ? &g_array_index(runs, Run, row.parent) : NULL;
    int indent = LEVEL * (int)row.depth;
    g_autofree char *head =
        g_strdup_printf("%*s%s%s", MAX(indent - 3, 0), "", row.depth > 0 ? "└─ " : "", run->name);

    json_object_set_string_member(entry, "name", run->name);
    json_object_set_string_member(entry, "parent", parent ? parent->name : NULL);
    json_object_set_int_member(entry, "depth", row.depth);
    if (!run->record) {
        json_object_set_string_member(entry, "state", vs_run_state_name(VS_RUN_FAILED));
        json_object_set_string_member(entry, "message", run->error->message);
        vs_say(call, "%s  %s", head, run->error->message);
        return;
    }
    vs_lineage_describe(&run->record->lineage, entry);
    vs_run_record_describe(run->record, entry);
    if (run->record->settings) {
        tell_trained(call, entry, run, parent, head, indent + 2);
        return;
    }
    json_object_set_string_member(entry, "state", vs_run_state_name(VS_RUN_FINISHED));
    vs_say(call, _("%s  another tool’s translations"), head);
}

static gboolean list_runs(VsCall *call, GError **error)
{
    static const VsLineage unknown;
    g_autoptr(VsProject) project = vs_project_open(call->operands[0], error);

    if (!project)
        return FALSE;

    g_auto(GStrv) names = vs_run_list(vs_project_folder(project));
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(VsTreeRun));

    g_array_set_clear_func(runs, clear_run);
    for (char **name = names; *name; name++) {
        Run run = {.name = *name, .folder = vs_run_folder(vs_project_folder(project), *name)};

        run.record = vs_run_record_read(run.folder, &run.error);
        g_array_append_val(runs, run);
    }
    g_array_sort(runs, compare_ages);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        VsTreeRun node = {run->name, run->record ? &run->record->lineage : &unknown};

        g_array_append_val(nodes, node);
    }

    g_autoptr(GArray) rows = vs_run_tree((VsTreeRun *)nodes->data, nodes->len);
    JsonArray *entries = vs_json_add_array(call->json, "runs");

    for (guint i = 0; i < runs->len; i++)
        tell_run(call, vs_json_add_element(entries), runs, g_array_index(rows, VsTreeRow, i));
    if (rows->len == 0)
        vs_say(call, _("The project has no run yet."));
    return TRUE;
}

const VsCommand vs_runs_command = {
    .name = "runs",
    .operands = "PROJECT",
    .required = "",
    .summary = N_("Lists the runs as a tree of forks, with their states and differences"),
    .run = list_runs,
};
