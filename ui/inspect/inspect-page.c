#include "ui/inspect/inspect-page.h"

#include <glib/gi18n-lib.h>

#include "ui/evaluate/evaluation-view.h"
#include "ui/inspect/checkpoint-bar.h"
#include "ui/inspect/class-bar.h"
#include "ui/inspect/filmstrip.h"
#include "ui/inspect/frame-feed.h"
#include "ui/inspect/mixup-table.h"
#include "ui/inspect/overlay-controls.h"
#include "ui/inspect/region-list.h"
#include "ui/inspect/scoring-box.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

enum { PROP_LAYOUT = 1, PROP_MASK, PROP_VIEW, N_PROPERTIES };

struct _VsInspectPage {
    AdwBin parent_instance;
    GtkWidget *toolbar, *evaluation, *content, *pictures, *filter_button;
    GtkDropDown *run_chooser;
    AdwStatusPage *empty;
    VsCompareView *view;
    VsClassBar *class_bar;
    VsCheckpointBar *checkpoints;
    VsMixupTable *table;
    VsOverlayControls *controls;
    VsRegionList *regions;
    VsScoringBox *scoring;
    VsJobView *job_view;
    VsFilmstrip *filmstrip;
    GtkLabel *model_note, *status, *filter_label;

    VsStudy *study; /* NULL once it is being disposed */
    VsScoreWatch *watch;
    VsFrameFeed *feed;
    char *choices[N_PROPERTIES];
    GPtrArray *filter;   /* the frames of the chosen cell, or NULL */
    gboolean heat_drawn; /* for the frame, the maps and the controls as they are */
};

G_DEFINE_FINAL_TYPE(VsInspectPage, vs_inspect_page, ADW_TYPE_BIN)

static gboolean has_chosen(VsInspectPage *self, guint property, const char *choice)
{
    return g_str_equal(self->choices[property], choice);
}

static VsRunSnapshot *usable_run(VsInspectPage *self)
{
    VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    return snapshot->domains[VS_SYNTHETIC].frames->len > 0
               ? vs_run_item_usable(vs_study_selected_run(self->study))
               : NULL;
}

static void show_status(VsInspectPage *self, const char *failure)
{
    GtkSingleSelection *frames = vs_filmstrip_get_frames(self->filmstrip);
    const VsFrameItem *item = gtk_single_selection_get_selected_item(frames);
    g_autoptr(GString) text = g_string_new(failure);
    if (item && !failure) {
        vs_append_part(text, "%s", item->frame->name);
        vs_append_part(text,
                       vs_score_watch_get(self->watch)->scores ? _("%u of %u, worst first")
                                                               : _("%u of %u"),
                       gtk_single_selection_get_selected(frames) + 1,
                       g_list_model_get_n_items(G_LIST_MODEL(frames)));
        vs_append_part(text, "%d × %d", item->frame->size.width, item->frame->size.height);
        if (item->frame->left_out)
            vs_append_part(text, "%s", _("left out"));
        if (vs_frame_feed_is_translating(self->feed))
            vs_append_part(text, "%s", _("translating…"));
    }
    vs_label_show(self->status, text->str);
    vs_widget_set_style(GTK_WIDGET(self->status), "error", failure != NULL);
}

/* NULL if the frame's maps may be shown once they are read. */
static const char *why_no_heat(VsInspectPage *self, const VsScores *scores, const VsFedFrame *fed)
{
    const VsFrame *frame = fed->layers.item->frame;
    const VsScoredFrame *scored = vs_scores_entry(scores, frame);
    if (vs_checkpoint_bar_get_step(self->checkpoints) != VS_NEWEST_MODEL)
        return _("Scores are of the newest model, so a checkpoint has no overlay.");
    if (fed->identity &&
        !g_str_equal(fed->identity, vs_scores_basis(scores)->parts[VS_BASIS_TRANSLATIONS]))
        return _("This translation is not the one that was scored.");
    if (!frame->mask_path)
        return _("This frame has no mask, and so no score.");
    return scored ? scored->failure : _("This frame has no score.");
}

static void show_heat(VsInspectPage *self, const VsFedFrame *fed)
{
    const VsScores *scores = vs_score_watch_get(self->watch)->scores;
    const char *lack = scores && fed ? why_no_heat(self, scores, fed) : NULL;
    if (!scores || !fed || lack || !fed->maps) {
        self->heat_drawn = FALSE;
        vs_compare_view_set_findings(self->view, NULL, NULL, NULL);
        vs_region_list_explain(self->regions, lack);
        return;
    }
    if (self->heat_drawn)
        return;
    self->heat_drawn = TRUE;

    VsReading reading = vs_overlay_controls_reading(self->controls);
    g_auto(VsHeat) heat = {0};
    vs_heat_render(&heat, fed->maps, reading, vs_overlay_controls_opacity(self->controls),
                   fed->layers.item->frame->size);
    vs_region_list_show(self->regions, fed->maps->scores[reading.signal], reading.threshold,
                        heat.regions, vs_scores_basis(scores)->numbering);
    if (!vs_overlay_controls_is_on(self->controls))
        vs_heat_clear(&heat);
    vs_compare_view_set_findings(self->view, heat.colors, heat.outlines, heat.pins);
}

/* While a frame is being read, the one before stays whole, with its own overlay. */
static void show_frame(VsInspectPage *self)
{
    const VsFedFrame *fed = vs_frame_feed_get(self->feed);
    show_status(self, fed ? fed->failure : NULL);
    if (fed || !vs_score_watch_get(self->watch)->scores)
        show_heat(self, fed);
    if (!fed)
        return;
    GdkTexture *mask = NULL;
    if (!has_chosen(self, PROP_MASK, "none"))
        mask = fed->layers.overlays[has_chosen(self, PROP_MASK, "fill") ? VS_OVERLAY_FILL
                                                                        : VS_OVERLAY_OUTLINE];
    vs_class_bar_show(self->class_bar, &fed->layers);
    vs_compare_view_set_source(self->view, fed->layers.picture);
    vs_compare_view_set_translation(self->view, fed->translation);
    vs_compare_view_set_overlays(self->view, mask, mask);
}

static void on_moved(VsInspectPage *self)
{
    GtkSingleSelection *frames = vs_filmstrip_get_frames(self->filmstrip);
    self->heat_drawn = FALSE;
    vs_region_list_leave_frame(self->regions);
    vs_frame_feed_show(self->feed, G_LIST_MODEL(frames), gtk_single_selection_get_selected(frames));
}

static void feed_run(VsInspectPage *self)
{
    const VsRunSnapshot *run = usable_run(self);
    const VsBasis *basis = vs_score_watch_get(self->watch)->basis;
    int step = vs_checkpoint_bar_get_step(self->checkpoints);
    g_autofree char *title = step == VS_NEWEST_MODEL
                                 ? g_strdup(_("Translation"))
                                 : g_strdup_printf(_("Translation at Step %d"), step);
    vs_compare_view_set_titles(self->view, _("Source"), title);
    vs_frame_feed_set_run(self->feed, run ? run->folder : NULL, step,
                          basis ? basis->parts[VS_BASIS_TRANSLATIONS] : NULL);
}

static void list_frames(VsInspectPage *self)
{
    const VsRunScores *found = vs_score_watch_get(self->watch);
    VsFilm film = {.project = vs_study_project(self->study),
                   .snapshot = vs_study_snapshot(self->study),
                   .frames = self->filter ? self->filter : found->frames,
                   .scores = found->scores,
                   .reading = vs_overlay_controls_reading(self->controls)};
    if (!film.frames)
        film.frames = film.snapshot->domains[VS_SYNTHETIC].frames;
    gtk_widget_set_visible(self->filter_button, self->filter != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "inspect.unfilter", self->filter != NULL);
    vs_filmstrip_show(self->filmstrip, film);
    vs_mixup_table_show(self->table, found->scores, film.reading);
}

static void on_controls_changed(VsInspectPage *self)
{
    if (!self->study)
        return;
    self->heat_drawn = FALSE;
    list_frames(self);
    show_frame(self);
}

static void on_scores_changed(VsInspectPage *self)
{
    const VsRunScores *found = vs_score_watch_get(self->watch);
    const VsRunSnapshot *run = usable_run(self);
    g_clear_pointer(&self->filter, g_ptr_array_unref);
    vs_overlay_controls_set_scores(self->controls, found->scores);
    vs_checkpoint_bar_set_steps(self->checkpoints, found->steps, run ? run->steps_done : 0);
    vs_frame_feed_set_scores(self->feed, found->scores);
    list_frames(self);
    feed_run(self);
}

static void on_cell_chosen(VsInspectPage *self)
{
    const VsMixup *cell = vs_mixup_table_get_chosen(self->table);
    g_autofree char *sentence = vs_mixup_sentence(vs_score_watch_get(self->watch)->basis->numbering,
                                                  cell->label, cell->looks);
    g_clear_pointer(&self->filter, g_ptr_array_unref);
    self->filter = g_ptr_array_ref(cell->frames);
    vs_label_printf(self->filter_label, _("Only “%s”"), sentence);
    vs_filmstrip_rewind(self->filmstrip);
    list_frames(self);
    g_object_set(self, "view", "pictures", NULL);
    vs_filmstrip_focus(self->filmstrip);
}

static void on_scored(VsInspectPage *self)
{
    vs_filmstrip_rewind(self->filmstrip);
}

static void unfilter_action(VS_ACTION_ARGUMENTS)
{
    VsInspectPage *self = VS_INSPECT_PAGE(widget);
    g_clear_pointer(&self->filter, g_ptr_array_unref);
    list_frames(self);
}

static void refresh(GtkWidget *page)
{
    static const char *const actions[] = {"inspect.layout", "inspect.mask", "inspect.step"};
    VsInspectPage *self = VS_INSPECT_PAGE(page);
    VsRunItem *item = vs_study_selected_run(self->study);
    gboolean ready = usable_run(self) != NULL;
    gboolean evaluating = item && has_chosen(self, PROP_VIEW, "evaluation");
    gtk_widget_set_visible(self->toolbar, item != NULL);
    gtk_widget_set_visible(self->evaluation, evaluating);
    gtk_widget_set_visible(self->content, ready && !evaluating);
    gtk_widget_set_visible(self->pictures, has_chosen(self, PROP_VIEW, "pictures"));
    gtk_widget_set_visible(GTK_WIDGET(self->table), has_chosen(self, PROP_VIEW, "confusion"));
    gtk_widget_set_visible(GTK_WIDGET(self->empty), !ready && !evaluating);
    gtk_widget_action_set_enabled(page, "inspect.view", item != NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_action_set_enabled(page, actions[i], ready && !evaluating);
    g_autofree char *note = ready ? vs_run_item_model_text(item) : NULL;
    gtk_label_set_text(self->model_note, note ? note : "");
    if (!ready)
        vs_status_page_set_text(self->empty, _("Nothing to Inspect Yet"), vs_run_item_lack(item));
}

static void step_action(VS_ACTION_ARGUMENTS)
{
    vs_filmstrip_step(VS_INSPECT_PAGE(widget)->filmstrip, g_variant_get_int32(target));
}

/* The toolbar is outside the view, so its buttons cannot reach the view's actions themselves. */
static void on_zoom_clicked(VsInspectPage *self, GtkActionable *button)
{
    gtk_widget_activate_action_variant(GTK_WIDGET(self->view), "view.zoom",
                                       gtk_actionable_get_action_target_value(button));
}

static void vs_inspect_page_get_property(GObject *object, guint id, GValue *value,
                                         G_GNUC_UNUSED GParamSpec *pspec)
{
    g_value_set_string(value, VS_INSPECT_PAGE(object)->choices[id]);
}

static void vs_inspect_page_set_property(GObject *object, guint id, const GValue *value,
                                         G_GNUC_UNUSED GParamSpec *pspec)
{
    VsInspectPage *self = VS_INSPECT_PAGE(object);
    g_set_str(&self->choices[id], g_value_get_string(value));
    vs_compare_view_set_wipe(self->view, has_chosen(self, PROP_LAYOUT, "wipe"));
    refresh(GTK_WIDGET(self));
    show_frame(self);
}

static void vs_inspect_page_dispose(GObject *object)
{
    VsInspectPage *self = VS_INSPECT_PAGE(object);
    if (self->watch)
        g_signal_handlers_disconnect_by_data(self->watch, self);
    g_clear_object(&self->study);
    g_clear_object(&self->feed);
    g_clear_object(&self->watch);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_INSPECT_PAGE);
    G_OBJECT_CLASS(vs_inspect_page_parent_class)->dispose(object);
    g_clear_pointer(&self->filter, g_ptr_array_unref);
    for (guint id = 0; id < N_PROPERTIES; id++)
        g_clear_pointer(&self->choices[id], g_free);
}

static void bind_template(GtkWidgetClass *widget_class)
{
    const GType parts[] = {VS_TYPE_COMPARE_VIEW, VS_TYPE_CLASS_BAR,        VS_TYPE_CHECKPOINT_BAR,
                           VS_TYPE_MIXUP_TABLE,  VS_TYPE_OVERLAY_CONTROLS, VS_TYPE_REGION_LIST,
                           VS_TYPE_SCORING_BOX,  VS_TYPE_FILMSTRIP,        VS_TYPE_JOB_VIEW};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_type_ensure(parts[i]);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("inspect-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, toolbar);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, run_chooser);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, model_note);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, evaluation);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, empty);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, content);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, pictures);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, checkpoints);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, view);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, class_bar);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, table);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, controls);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, regions);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, scoring);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, job_view);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, status);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, filter_button);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, filter_label);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, filmstrip);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_clicked);
    gtk_widget_class_bind_template_callback(widget_class, feed_run);
    gtk_widget_class_bind_template_callback(widget_class, on_cell_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_controls_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_scored);
    gtk_widget_class_bind_template_callback(widget_class, on_moved);
}

static void vs_inspect_page_class_init(VsInspectPageClass *klass)
{
    static const char *const actions[N_PROPERTIES] = {NULL, "inspect.layout", "inspect.mask",
                                                      "inspect.view"};
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->get_property = vs_inspect_page_get_property;
    object_class->set_property = vs_inspect_page_set_property;
    object_class->dispose = vs_inspect_page_dispose;
    for (guint id = PROP_LAYOUT; id < N_PROPERTIES; id++) {
        const char *name = actions[id] + strlen("inspect.");
        g_object_class_install_property(
            object_class, id, g_param_spec_string(name, NULL, NULL, NULL, G_PARAM_READWRITE));
        gtk_widget_class_install_property_action(widget_class, actions[id], name);
    }
    gtk_widget_class_install_action(widget_class, "inspect.step", "i", step_action);
    gtk_widget_class_install_action(widget_class, "inspect.unfilter", NULL, unfilter_action);
    bind_template(widget_class);
}

static void vs_inspect_page_init(VsInspectPage *self)
{
    self->choices[PROP_LAYOUT] = g_strdup("side");
    self->choices[PROP_MASK] = g_strdup("outline");
    self->choices[PROP_VIEW] = g_strdup("pictures");
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "inspect.");
    vs_class_bar_follow(self->class_bar, self->view);
    vs_region_list_set_view(self->regions, self->view);
}

GtkWidget *vs_inspect_page_new(VsStudy *study)
{
    VsInspectPage *self = g_object_new(VS_TYPE_INSPECT_PAGE, NULL);
    self->study = g_object_ref(study);
    self->feed = vs_frame_feed_new(vs_study_engine(study));
    self->watch = vs_score_watch_new(study, GTK_WIDGET(self));
    g_signal_connect_swapped(self->feed, "changed", G_CALLBACK(show_frame), self);
    g_signal_connect_swapped(self->watch, "changed", G_CALLBACK(on_scores_changed), self);
    vs_scoring_box_follow(self->scoring, self->watch, self->job_view);
    adw_bin_set_child(ADW_BIN(self->evaluation), vs_evaluation_view_new(study));
    vs_study_bind_chooser(study, self->run_chooser);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
