#include "ui/model/run-item.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE(VsRunItem, vs_run_item, G_TYPE_OBJECT)

enum { PROP_NAME = 1, PROP_STATUS, N_PROPS };
static GParamSpec *properties[N_PROPS];

static void vs_run_item_get_property(GObject *object, guint id, GValue *value,
                                     G_GNUC_UNUSED GParamSpec *pspec)
{
    VsRunItem *self = VS_RUN_ITEM(object);
    g_value_take_string(value, id == PROP_NAME ? g_utf8_make_valid(self->name, -1)
                                               : vs_run_item_status(self));
}

static void vs_run_item_finalize(GObject *object)
{
    VsRunItem *self = VS_RUN_ITEM(object);
    g_free(self->name);
    g_ptr_array_unref(self->notes);
    vs_lineage_clear(&self->lineage);
    g_clear_object(&self->parent);
    g_clear_object(&self->remote);
    g_clear_pointer(&self->snapshot, vs_run_snapshot_unref);
    G_OBJECT_CLASS(vs_run_item_parent_class)->finalize(object);
}

static void vs_run_item_class_init(VsRunItemClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->get_property = vs_run_item_get_property;
    object_class->finalize = vs_run_item_finalize;
    GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
    properties[PROP_NAME] = g_param_spec_string("name", NULL, NULL, NULL, flags);
    properties[PROP_STATUS] = g_param_spec_string("status", NULL, NULL, NULL, flags);
    g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void vs_run_item_init(VsRunItem *self)
{
    self->notes = g_ptr_array_new_with_free_func(g_free);
}

VsRunItem *vs_run_item_new(const char *name)
{
    VsRunItem *self = g_object_new(VS_TYPE_RUN_ITEM, NULL);
    self->name = g_strdup(name);
    return self;
}

static gboolean is_held(const VsRunSnapshot *snapshot)
{
    return snapshot && (snapshot->state == VS_RUN_TRAINING || snapshot->state == VS_RUN_PAUSED);
}

static gboolean has_its_wish(const VsRunItem *self)
{
    if (!is_held(self->snapshot))
        return !self->job;
    /* Another process may take the run before its folder was seen at rest. */
    if (self->wish == VS_WISH_STOP)
        return !self->job && self->snapshot->steps_done > self->left_at;
    return self->wish == (self->snapshot->state == VS_RUN_PAUSED ? VS_WISH_PAUSE : VS_WISH_TRAIN);
}

void vs_run_item_update(VsRunItem *self, VsRunSnapshot *snapshot)
{
    g_autoptr(VsRunSnapshot) old = self->snapshot;
    self->snapshot = snapshot ? vs_run_snapshot_ref(snapshot) : NULL;
    if (has_its_wish(self))
        self->wish = VS_WISH_NONE;
    if (snapshot && snapshot != old && snapshot->record) {
        vs_lineage_clear(&self->lineage);
        vs_lineage_copy(&self->lineage, &snapshot->record->lineage);
    }
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_STATUS]);
}

VsRunPhase vs_run_item_phase(VsRunItem *self)
{
    const VsRunSnapshot *run = self->snapshot;
    if (self->wish == VS_WISH_STOP || (self->job && !is_held(run) && self->wish != VS_WISH_TRAIN))
        return VS_PHASE_STOPPING;
    if (!run || (self->job && !is_held(run)))
        return VS_PHASE_STARTING;
    if (self->wish == VS_WISH_PAUSE)
        return VS_PHASE_PAUSING;
    if (is_held(run))
        return run->state == VS_RUN_PAUSED && self->wish != VS_WISH_TRAIN ? VS_PHASE_PAUSED
                                                                          : VS_PHASE_TRAINING;
    if (run->state == VS_RUN_FAILED)
        return VS_PHASE_FAILED;
    return run->state == VS_RUN_FINISHED ? VS_PHASE_FINISHED : VS_PHASE_STOPPED;
}

gboolean vs_run_item_is_live(VsRunItem *self)
{
    return vs_run_item_trained(self) && vs_run_item_phase(self) < VS_PHASE_STOPPING;
}

gboolean vs_run_item_is_elsewhere(VsRunItem *self)
{
    return !self->job && is_held(self->snapshot) && self->wish != VS_WISH_STOP;
}

VsRunSnapshot *vs_run_item_trained(VsRunItem *self)
{
    return self && self->snapshot && self->snapshot->settings ? self->snapshot : NULL;
}

char *vs_run_item_status(VsRunItem *self)
{
    const VsRunSnapshot *run = self->snapshot;
    int percent = run && run->steps > 0 ? (int)(100.0 * run->steps_done / run->steps) : 0;
    switch (vs_run_item_phase(self)) {
    case VS_PHASE_STARTING:
        return g_strdup(_("Starting…"));
    case VS_PHASE_TRAINING:
        return g_strdup_printf(_("Training, %d%%"), percent);
    case VS_PHASE_PAUSING:
        return g_strdup(_("Pausing…"));
    case VS_PHASE_PAUSED:
        return g_strdup_printf(_("Paused at %d%%"), percent);
    case VS_PHASE_STOPPING:
        return g_strdup(_("Saving…"));
    case VS_PHASE_STOPPED:
        return g_strdup_printf(_("Stopped at %d%%"), percent);
    case VS_PHASE_FINISHED:
        return g_strdup(run && run->imported ? _("From another tool") : _("Finished"));
    default:
        return g_strdup(_("Failed"));
    }
}

VsRunSnapshot *vs_run_item_usable(VsRunItem *self)
{
    return self && self->snapshot && self->snapshot->has_model ? self->snapshot : NULL;
}

VsDomainKind vs_run_item_source(VsRunItem *self)
{
    return self && self->snapshot && vs_run_record_to_virtual(self->snapshot->record)
               ? VS_REAL
               : VS_SYNTHETIC;
}

const char *vs_run_item_lack(VsRunItem *self)
{
    if (!self)
        return _("Translations come from a trained run, and this project has none.");
    if (!vs_run_item_usable(self))
        return _("This run has no model yet. It gets one with its first preview.");
    return _("The project has no frames for this run to translate. Add some on the Data page.");
}

char *vs_run_item_model_text(VsRunItem *self)
{
    const VsRunSnapshot *run = vs_run_item_usable(self);
    if (!run)
        return g_strdup(vs_run_item_lack(self));
    if (run->imported)
        return g_strdup(_("Another tool’s translations"));
    if (run->steps_done < run->steps)
        return g_strdup_printf(_("Unfinished, at step %d of %d: its newest model is used"),
                               run->steps_done, run->steps);
    gboolean quick = run->settings && g_str_equal(vs_settings_preset(run->settings), "quick");
    return g_strdup(quick ? _("Finished, with the preview quality of “quick”") : _("Finished"));
}
