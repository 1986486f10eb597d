#include "app/project/run-record.h"

#include "app/project/document.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define IMPORTED "imported"
#define TO_VIRTUAL "to-virtual"

static const char *const state_names[] = {
    [VS_RUN_TRAINING] = "training", [VS_RUN_PAUSED] = "paused", [VS_RUN_STOPPED] = "stopped",
    [VS_RUN_FINISHED] = "finished", [VS_RUN_FAILED] = "failed",
};

static const char *const origin_keys[] = {[VS_ORIGIN_FORK] = "fork_of",
                                          [VS_ORIGIN_REPLAY] = "replay_of"};

static const char *const verdict_names[] = {[VS_REPLAY_UNKNOWN] = "unknown",
                                            [VS_REPLAY_SAME] = "same",
                                            [VS_REPLAY_DIFFERENT] = "different"};

const char *vs_run_state_name(VsRunState state)
{
    return state_names[state];
}

VsRunState vs_run_true_state(VsRunState recorded, gboolean locked)
{
    gboolean active = recorded == VS_RUN_TRAINING || recorded == VS_RUN_PAUSED;

    if (locked)
        return active ? recorded : VS_RUN_TRAINING;
    return active ? VS_RUN_STOPPED : recorded;
}

VsChange *vs_change_new(int step, const char *name, const char *text)
{
    VsChange *change = g_new(VsChange, 1);

    *change = (VsChange){step, g_strdup(name), g_strdup(text)};
    return change;
}

void vs_change_free(gpointer change)
{
    g_free(((VsChange *)change)->name);
    g_free(((VsChange *)change)->text);
    g_free(change);
}

gboolean vs_run_exists(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, VS_RUN_CONFIG, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

gboolean vs_run_is_imported(const char *folder)
{
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);

    return record && record->imported_from;
}

gboolean vs_run_record_to_virtual(const VsRunRecord *record)
{
    return record && (record->settings ? vs_settings_to_virtual(record->settings)
                                       : record->imported_to_virtual);
}

static void clear_stint(gpointer stint)
{
    g_free(((VsStint *)stint)->engine);
}

VsRunRecord *vs_run_record_new(void)
{
    VsRunRecord *record = g_new0(VsRunRecord, 1);

    record->changes = g_ptr_array_new_with_free_func(vs_change_free);
    record->stints = g_array_new(FALSE, FALSE, sizeof(VsStint));
    g_array_set_clear_func(record->stints, clear_stint);
    return record;
}

void vs_run_record_free(VsRunRecord *record)
{
    g_clear_pointer(&record->settings, vs_settings_free);
    g_ptr_array_unref(record->changes);
    g_array_unref(record->stints);
    vs_lineage_clear(&record->lineage);
    g_free(record->model_digest);
    g_free(record->ticket);
    g_free(record->replay_summary);
    g_free(record->added_from);
    g_free(record->imported_from);
    g_free(record->device);
    g_free(record->precision);
    g_free(record->feature_weights);
    g_free(record->message);
    g_free(record);
}

VsSettings *vs_run_settings_at(const VsRunRecord *record, int step)
{
    VsSettings *settings = vs_settings_copy(record->settings);

    for (guint i = 0; i < record->changes->len; i++) {
        const VsChange *change = record->changes->pdata[i];
        if (change->step <= step)
            vs_settings_set(settings, change->name, change->text, NULL);
    }
    return settings;
}

int vs_run_total(const VsRunRecord *record)
{
    g_autoptr(VsSettings) settings = vs_run_settings_at(record, G_MAXINT);

    return vs_settings_integer(settings, "steps");
}

int vs_run_reached(const VsRunRecord *record)
{
    return record->state == VS_RUN_FINISHED ? vs_run_total(record) : record->checkpoint;
}

void vs_run_record_change(VsRunRecord *record, int step, const char *name, const char *text)
{
    guint place = record->changes->len;

    for (guint i = place; i-- > 0;) {
        const VsChange *other = record->changes->pdata[i];
        if (other->step < step)
            break;
        if (g_str_equal(other->name, name))
            g_ptr_array_remove_index(record->changes, i);
        place = i;
    }
    g_ptr_array_insert(record->changes, (int)place, vs_change_new(step, name, text));
}

gboolean vs_run_record_adopt(VsRunRecord *record, int step, const VsSettings *settings,
                             GError **error)
{
    g_autoptr(VsSettings) before = vs_run_settings_at(record, G_MAXINT);
    g_autoptr(GArray) changes = vs_settings_differences(before, settings);

    if (vs_settings_integer(settings, "steps") < step)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("The run has done %d steps already, so its total cannot be %d"), step,
                       vs_settings_integer(settings, "steps"));
    for (guint i = 0; i < changes->len; i++) {
        const VsDifference *change = &g_array_index(changes, VsDifference, i);
        vs_run_record_change(record, step, change->name, change->second);
    }
    return TRUE;
}

void vs_run_record_begin_stint(VsRunRecord *record, int step, const char *engine)
{
    GArray *stints = record->stints;
    guint kept = stints->len;

    while (kept > 0 && g_array_index(stints, VsStint, kept - 1).step >= step)
        kept--;
    g_array_set_size(stints, kept);
    if (kept == 0 || !g_str_equal(g_array_index(stints, VsStint, kept - 1).engine, engine))
        g_array_append_vals(stints, &(VsStint){step, g_strdup(engine)}, 1);
}

void vs_run_record_learn_engine(VsRunRecord *record, const VsTensorSet *checkpoint)
{
    const char *engine = vs_tensor_set_text(checkpoint, VS_CHECKPOINT_ENGINE);

    if (engine && record->stints->len == 0)
        vs_run_record_begin_stint(record, 0, engine);
}

void vs_run_record_descend(VsRunRecord *record, const char *parent_folder, VsRunOrigin origin,
                           int step)
{
    g_autofree char *name = g_path_get_basename(parent_folder);
    char *parent_id = g_steal_pointer(&record->lineage.id);

    vs_lineage_clear(&record->lineage);
    record->lineage = (VsLineage){NULL, origin, g_strdup(vs_file_label(name)), parent_id, step};
    record->state = VS_RUN_TRAINING;
    record->checkpoint = step;
    record->replay_verdict = VS_REPLAY_NOT;
    g_clear_pointer(&record->replay_summary, g_free);
    g_clear_pointer(&record->message, g_free);
    g_clear_pointer(&record->model_digest, g_free);
    g_clear_pointer(&record->added_from, g_free);
}

void vs_run_record_cut(VsRunRecord *record, int step)
{
    GPtrArray *changes = record->changes;

    while (changes->len > 0 && ((VsChange *)changes->pdata[changes->len - 1])->step > step)
        g_ptr_array_remove_index(changes, changes->len - 1);
}

static char *print_changes(const VsRunRecord *record, int steps)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < record->changes->len; i++) {
        const VsChange *change = record->changes->pdata[i];
        if (change->step < steps && !vs_setting_only_observes(change->name))
            g_string_append_printf(text, "%d %s=%s\n", change->step, change->name, change->text);
    }
    return g_string_free(text, FALSE);
}

gboolean vs_run_same_changes(const VsRunRecord *first, const VsRunRecord *second, int steps)
{
    g_autofree char *a = print_changes(first, steps);
    g_autofree char *b = print_changes(second, steps);

    return g_str_equal(a, b);
}

void vs_lineage_describe(const VsLineage *lineage, JsonObject *config)
{
    if (lineage->id)
        json_object_set_string_member(config, "id", lineage->id);
    if (lineage->origin == VS_ORIGIN_NONE)
        return;

    JsonObject *parent = vs_json_add_object(config, origin_keys[lineage->origin]);
    json_object_set_string_member(parent, "run", lineage->parent);
    json_object_set_string_member(parent, "id", lineage->parent_id);
    json_object_set_int_member(parent, "step", lineage->step);
}

static void describe_start(const VsRunRecord *record, JsonObject *object)
{
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);

    json_object_set_string_member(object, "method", vs_settings_method(record->settings));
    json_object_set_string_member(object, "preset", vs_settings_preset(record->settings));
    json_object_set_string_member(object, "precision", record->precision);
    if (record->feature_weights)
        json_object_set_string_member(object, "feature_weights", record->feature_weights);

    JsonObject *settings = vs_json_add_object(object, "settings");
    for (gsize i = 0; i < count; i++)
        if (vs_settings_uses(record->settings, table[i].name))
            json_object_set_string_member(settings, table[i].name,
                                          vs_settings_text(record->settings, table[i].name));
}

static void describe_changes(const VsRunRecord *record, JsonObject *object)
{
    JsonArray *changes = vs_json_add_array(object, "changes");

    for (guint i = 0; i < record->changes->len; i++) {
        const VsChange *change = record->changes->pdata[i];
        JsonObject *entry = vs_json_add_element(changes);
        json_object_set_int_member(entry, "step", change->step);
        json_object_set_string_member(entry, "setting", change->name);
        json_object_set_string_member(entry, "value", change->text);
    }
}

void vs_run_record_describe(const VsRunRecord *record, JsonObject *object)
{
    if (record->imported_from) {
        json_object_set_string_member(object, "method", IMPORTED);
        return;
    }
    describe_start(record, object);
    describe_changes(record, object);
}

gboolean vs_run_write_config(const VsRunRecord *record, const char *folder, GError **error)
{
    g_autoptr(JsonObject) config = vs_document_new("verisim-run");

    json_object_set_int_member(config, "created", record->created);
    vs_lineage_describe(&record->lineage, config);
    if (record->ticket)
        json_object_set_string_member(config, "ticket", record->ticket);
    if (record->imported_from) {
        json_object_set_string_member(config, "method", IMPORTED);
        json_object_set_string_member(config, "from", record->imported_from);
        json_object_set_int_member(config, "pictures", record->imported_pictures);
        if (record->imported_to_virtual)
            json_object_set_string_member(config, "direction", TO_VIRTUAL);
    } else {
        json_object_set_string_member(config, "device", record->device);
        json_object_set_boolean_member(config, "native_bf16", record->native_bf16);
        describe_start(record, config);
    }
    return vs_document_write(config, folder, VS_RUN_CONFIG, error);
}

gboolean vs_run_write_changes(const VsRunRecord *record, const char *folder, GError **error)
{
    g_autoptr(JsonObject) changes = vs_document_new("verisim-changes");

    describe_changes(record, changes);

    JsonArray *engines = vs_json_add_array(changes, "engines");
    for (guint i = 0; i < record->stints->len; i++) {
        const VsStint *stint = &g_array_index(record->stints, VsStint, i);
        JsonObject *entry = vs_json_add_element(engines);
        json_object_set_int_member(entry, "step", stint->step);
        json_object_set_string_member(entry, "engine", stint->engine);
    }
    return vs_document_write(changes, folder, VS_RUN_CHANGES, error);
}

gboolean vs_run_write_status(const VsRunRecord *record, const char *folder, GError **error)
{
    g_autoptr(JsonObject) status = vs_document_new("verisim-status");

    json_object_set_string_member(status, "state", state_names[record->state]);
    json_object_set_int_member(status, "checkpoint", record->checkpoint);
    if (record->model_digest)
        json_object_set_string_member(status, "model_sha256", record->model_digest);
    if (record->added_from)
        vs_json_put_path(status, "added_from", record->added_from);
    if (record->message)
        json_object_set_string_member(status, "message", record->message);
    if (record->replay_summary) {
        JsonObject *replay = vs_json_add_object(status, "replay");
        json_object_set_string_member(replay, "verdict", verdict_names[record->replay_verdict]);
        json_object_set_string_member(replay, "summary", record->replay_summary);
    }
    return vs_document_write(status, folder, VS_RUN_STATUS, error);
}

gboolean vs_run_record_write(const VsRunRecord *record, const char *folder, GError **error)
{
    return vs_run_write_config(record, folder, error) &&
           vs_run_write_changes(record, folder, error) &&
           vs_run_write_status(record, folder, error);
}

static gboolean parse_settings(VsSettings *settings, JsonObject *values, GError **error)
{
    g_autoptr(GList) names = json_object_get_members(values);

    for (const GList *name = names; name; name = name->next) {
        const char *text = vs_json_text(values, name->data);
        if (!vs_settings_set(settings, name->data, text ? text : "", error))
            return FALSE;
    }
    return TRUE;
}

/* A run from before there were ids is known by its config, which never changes. */
static void read_lineage(VsLineage *lineage, JsonObject *config)
{
    g_autofree char *text = vs_json_text(config, "id") ? NULL : vs_json_print(config);

    lineage->id = text ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1)
                       : g_strdup(vs_json_text(config, "id"));
    for (VsRunOrigin origin = VS_ORIGIN_FORK; !lineage->origin && origin <= VS_ORIGIN_REPLAY;
         origin++) {
        JsonObject *parent = vs_json_object(config, origin_keys[origin]);

        if (!vs_json_text(parent, "run") || !vs_json_text(parent, "id"))
            continue;
        lineage->origin = origin;
        lineage->parent = g_strdup(vs_json_text(parent, "run"));
        lineage->parent_id = g_strdup(vs_json_text(parent, "id"));
        lineage->step = (int)CLAMP(vs_json_count(parent, "step"), 0, G_MAXINT);
    }
}

static gboolean read_config(VsRunRecord *record, const char *folder, GError **error)
{
    g_autoptr(JsonObject) config = vs_document_read(folder, VS_RUN_CONFIG, error);
    const char *method = vs_json_text(config, "method");
    const char *preset = vs_json_text(config, "preset");
    JsonObject *values = vs_json_object(config, "settings");
    g_autoptr(GError) cause = NULL;

    if (!config)
        return FALSE;
    record->device = g_strdup(vs_json_text(config, "device"));
    record->native_bf16 = vs_json_is_true(config, "native_bf16");
    record->precision = g_strdup(vs_json_text(config, "precision"));
    record->feature_weights = g_strdup(vs_json_text(config, "feature_weights"));
    record->created = vs_json_count(config, "created");
    read_lineage(&record->lineage, config);
    record->ticket = g_strdup(vs_json_text(config, "ticket"));
    if (g_strcmp0(method, IMPORTED) == 0 && vs_json_text(config, "from")) {
        record->imported_from = g_strdup(vs_json_text(config, "from"));
        record->imported_pictures = (guint)MAX(vs_json_count(config, "pictures"), 0);
        record->imported_to_virtual = g_strcmp0(vs_json_text(config, "direction"), TO_VIRTUAL) == 0;
        record->state = VS_RUN_FINISHED;
        return TRUE;
    }
    if (!method || !preset || !values || !record->precision)
        return vs_document_damaged(folder, VS_RUN_CONFIG, error);

    record->settings = vs_settings_new(method, preset, &cause);
    if (record->settings && parse_settings(record->settings, values, &cause))
        return TRUE;
    return vs_fail(error, VS_ERROR_BAD_INPUT, "%s/%s: %s", vs_file_label(folder), VS_RUN_CONFIG,
                   cause->message);
}

static void read_stints(VsRunRecord *record, JsonObject *document)
{
    g_autoptr(GPtrArray) entries = vs_json_objects(document, "engines");

    for (guint i = 0; entries && i < entries->len; i++) {
        gint64 step = vs_json_count(entries->pdata[i], "step");
        const char *engine = vs_json_text(entries->pdata[i], "engine");

        if (engine && step >= 0 && step <= G_MAXINT)
            vs_run_record_begin_stint(record, (int)step, engine);
    }
}

static gboolean read_changes(VsRunRecord *record, const char *folder, GError **error)
{
    g_autoptr(JsonObject) document = vs_document_read(folder, VS_RUN_CHANGES, error);
    g_autoptr(GPtrArray) entries = vs_json_objects(document, "changes");
    g_autoptr(VsSettings) trial = vs_settings_copy(record->settings);
    gint64 previous = 0;

    if (!document)
        return FALSE;
    if (!entries)
        return vs_document_damaged(folder, VS_RUN_CHANGES, error);
    for (guint i = 0; i < entries->len; i++) {
        gint64 step = vs_json_count(entries->pdata[i], "step");
        const char *name = vs_json_text(entries->pdata[i], "setting");
        const char *text = vs_json_text(entries->pdata[i], "value");

        if (step < previous || step > G_MAXINT || !name || !text ||
            !vs_settings_set(trial, name, text, NULL))
            return vs_document_damaged(folder, VS_RUN_CHANGES, error);
        g_ptr_array_add(record->changes, vs_change_new((int)step, name, text));
        previous = step;
    }
    read_stints(record, document);
    return TRUE;
}

static void read_verdict(VsRunRecord *record, JsonObject *replay)
{
    for (guint i = VS_REPLAY_UNKNOWN; i < G_N_ELEMENTS(verdict_names); i++)
        if (g_strcmp0(vs_json_text(replay, "verdict"), verdict_names[i]) == 0)
            record->replay_verdict = i;
    if (record->replay_verdict != VS_REPLAY_NOT)
        record->replay_summary = g_strdup(vs_json_text(replay, "summary"));
}

/* The status only informs, so a run that has lost it counts as stopped and stays usable. */
static void read_status(VsRunRecord *record, const char *folder)
{
    g_autoptr(JsonObject) status = vs_document_read(folder, VS_RUN_STATUS, NULL);

    record->state = VS_RUN_STOPPED;
    for (guint i = 0; i < G_N_ELEMENTS(state_names); i++)
        if (g_strcmp0(vs_json_text(status, "state"), state_names[i]) == 0)
            record->state = i;
    record->message = g_strdup(vs_json_text(status, "message"));
    record->model_digest = g_strdup(vs_json_text(status, "model_sha256"));
    record->added_from = vs_json_path(status, "added_from");
    record->checkpoint = (int)CLAMP(vs_json_count(status, "checkpoint"), 0, G_MAXINT);
    read_verdict(record, vs_json_object(status, "replay"));
}

VsRunRecord *vs_run_record_read(const char *folder, GError **error)
{
    g_autoptr(VsRunRecord) record = vs_run_record_new();

    if (!read_config(record, folder, error))
        return NULL;
    if (record->imported_from)
        return g_steal_pointer(&record);
    if (!read_changes(record, folder, error))
        return NULL;
    read_status(record, folder);
    return g_steal_pointer(&record);
}

/* A lock of the open file description also holds between two jobs of one process, works over NFS,
 * and can be asked about without being taken. */
int vs_run_lock(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "lock", NULL);
    struct flock lock = {.l_type = F_WRLCK};
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

    if (descriptor >= 0 && fcntl(descriptor, F_OFD_SETLK, &lock) == 0)
        return descriptor;
    if (descriptor >= 0 && (errno == EAGAIN || errno == EACCES))
        vs_fail(error, VS_ERROR_FAILED, _("%s is locked: another job is training this run now"),
                vs_file_label(folder));
    else
        vs_fail(error, VS_ERROR_FAILED, _("Cannot lock %s: %s"), vs_file_label(path),
                g_strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

gboolean vs_run_is_locked(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "lock", NULL);
    struct flock lock = {.l_type = F_RDLCK};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return FALSE;

    gboolean locked = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return locked;
}
