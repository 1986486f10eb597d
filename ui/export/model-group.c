#include "ui/export/model-group.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/convert.h"
#include "ui/model/job-slot.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

typedef struct {
    const char *title, *summary, *ending;
    gboolean native;
} Kind;

static const Kind kinds[] = {
    {N_("PyTorch"), N_("For the published CUT code"), "_net_G.pth", FALSE},
    {N_("ONNX"), N_("Gives the same picture as the studio"), ".onnx", FALSE},
    {N_("ONNX, Native Size"), N_("Works at each picture’s own size"), ".onnx", TRUE},
    {N_("Safetensors"), N_("Keeps the scale that it was trained at"), ".safetensors", FALSE},
};

struct _VsModelGroup {
    AdwPreferencesGroup parent_instance;
    AdwComboRow *kind_row;

    VsStudy *study;
    VsJob *saving;
    char *path; /* of the last save */
};

G_DEFINE_FINAL_TYPE(VsModelGroup, vs_model_group, ADW_TYPE_PREFERENCES_GROUP)

static const Kind *chosen_kind(VsModelGroup *self)
{
    return &kinds[adw_combo_row_get_selected(self->kind_row) % G_N_ELEMENTS(kinds)];
}

static void show_kind(VsModelGroup *self)
{
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->kind_row), _(chosen_kind(self)->summary));
}

static void refresh(GtkWidget *widget)
{
    VsModelGroup *self = VS_MODEL_GROUP(widget);
    gtk_widget_action_set_enabled(widget, "model.save",
                                  !self->saving &&
                                      vs_run_item_usable(vs_study_selected_run(self->study)));
}

static void on_saved(gpointer owner, VsJob *job)
{
    VsModelGroup *self = owner;
    g_autofree char *path = vs_path_text(self->path);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), path);
    refresh(owner);
    if (vs_job_error(job))
        vs_show_failure(owner, _("Could Not Save the Model"), vs_job_error(job)->message);
    else
        vs_show_toast(owner, text);
}

void vs_model_group_save(VsModelGroup *self, const char *path)
{
    VsRunItem *item = vs_study_selected_run(self->study);
    if (!item)
        return;
    g_autofree char *run = vs_run_folder(vs_study_folder(self->study), item->name);
    g_set_str(&self->path, path);
    VsJob *job = vs_convert_job_new(
        (VsConvertRequest){run, path, chosen_kind(self)->native, .overwrite = TRUE});
    vs_job_slot_start(&self->saving, job, on_saved, self);
    refresh(GTK_WIDGET(self));
}

static void on_chosen(GtkWidget *group, const char *path)
{
    vs_model_group_save(VS_MODEL_GROUP(group), path);
}

static void save_action(VS_ACTION_ARGUMENTS)
{
    VsModelGroup *self = VS_MODEL_GROUP(widget);
    g_autofree char *run = g_filename_display_name(vs_study_selected_run(self->study)->name);
    g_autofree char *name = g_strconcat(run, chosen_kind(self)->ending, NULL);
    g_autofree char *beside_project = g_path_get_dirname(vs_study_folder(self->study));
    vs_choose_new_file(widget, _("Save the Model"), beside_project, name, on_chosen);
}

static void vs_model_group_dispose(GObject *object)
{
    VsModelGroup *self = VS_MODEL_GROUP(object);
    vs_job_slot_abandon(&self->saving);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_MODEL_GROUP);
    G_OBJECT_CLASS(vs_model_group_parent_class)->dispose(object);
    g_clear_pointer(&self->path, g_free);
    g_clear_object(&self->study);
}

static void vs_model_group_class_init(VsModelGroupClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_model_group_dispose;
    gtk_widget_class_install_action(widget_class, "model.save", NULL, save_action);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("model-group.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsModelGroup, kind_row);
    gtk_widget_class_bind_template_callback(widget_class, show_kind);
}

static void vs_model_group_init(VsModelGroup *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "model.");
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "model.save", FALSE);

    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        gtk_string_list_append(titles, _(kinds[i].title));
    adw_combo_row_set_model(self->kind_row, G_LIST_MODEL(titles));
}

void vs_model_group_set_study(VsModelGroup *self, VsStudy *study)
{
    self->study = g_object_ref(study);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
}
