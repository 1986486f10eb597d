#include "ui/inspect/inspect-page.h"

#include <glib/gi18n-lib.h>

#include "ui/evaluate/evaluation-view.h"
#include "ui/inspect/inspect-page-private.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

/* Between looks for masks that another process has edited. */
enum { CATCH_UP_SECONDS = 5 };
/* The shortest time that a frame is shown when they are played. */
enum { PLAY_MS = 80 };

G_DEFINE_FINAL_TYPE(VsInspectPage, vs_inspect_page, ADW_TYPE_BIN)

static void on_moved(VsInspectPage *self)
{
    GtkSingleSelection *frames = vs_filmstrip_get_frames(self->filmstrip);
    self->heat_drawn = FALSE;
    vs_region_list_leave_frame(self->regions);
    vs_frame_feed_show(self->feed, G_LIST_MODEL(frames), gtk_single_selection_get_selected(frames));
}

static gboolean can_corrupt(VsInspectPage *self)
{
    const VsRunSnapshot *run = usable_run(self);
    return run && !run->imported && run_source(self) == VS_REAL;
}

static void feed_run(VsInspectPage *self)
{
    const VsRunSnapshot *run = usable_run(self);
    const VsBasis *basis = run_scores(self)->basis;
    int step = shown_step(self);
    vs_frame_feed_set_input(self->feed,
                            can_corrupt(self) ? vs_corruption_bar_get(self->corruptions)
                                              : &(VsCorruptions){0},
                            navigates(self) && run_source(self) == VS_REAL);
    vs_frame_feed_set_run(self->feed, run ? run->folder : NULL, run_source(self), step,
                          basis ? basis->parts[VS_BASIS_TRANSLATIONS] : NULL);
}

static void list_frames(VsInspectPage *self)
{
    const VsRunScores *found = run_scores(self);
    VsDomainKind source = found->basis ? found->basis->source : run_source(self);
    VsFilm film = {.project = vs_study_project(self->study),
                   .snapshot = vs_study_snapshot(self->study),
                   .domain = shows_real(self) ? VS_REAL : source,
                   .basis = found->basis,
                   .frames = self->filter ? self->filter : found->frames,
                   .scores = found->scores,
                   .reading = vs_overlay_controls_reading(self->controls),
                   .in_sequence = self->player && found->scores};
    if (!film.frames)
        film.frames = film.snapshot->domains[film.domain].frames;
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
    vs_inspect_page_show_frame(self);
}

static void on_scores_changed(VsInspectPage *self)
{
    const VsRunScores *found = run_scores(self);
    const VsRunSnapshot *run = usable_run(self);
    gtk_widget_set_visible(self->controls_bin, found->scores && !self->editing);
    g_clear_pointer(&self->filter, g_ptr_array_unref);
    vs_overlay_controls_set_scores(self->controls, found->scores);
    vs_checkpoint_bar_set_steps(
        self->checkpoints, navigates(self) ? vs_score_watch_get(self->watch)->steps : found->steps,
        run ? run->steps_done : 0, run ? run->measured->monitor->best_step : 0);
    feed_run(self);
    vs_frame_feed_set_scores(self->feed, found->basis, found->scores);
    list_frames(self);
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

static void show_editing(VsInspectPage *self)
{
    gboolean real = shows_real(self), editing = self->editing;
    gtk_widget_set_visible(GTK_WIDGET(self->editor), editing);
    gtk_widget_set_visible(GTK_WIDGET(self->panel), editing);
    gtk_widget_set_visible(GTK_WIDGET(self->class_bar), !editing && !navigates(self));
    gtk_widget_set_visible(GTK_WIDGET(self->real_box), real && !editing);
    gtk_widget_set_visible(self->layouts, !real && !editing);
    gtk_widget_set_visible(self->scoring_bin, !real && !editing && !navigates(self));
    gtk_widget_set_visible(self->checkpoints_bin, !real && !editing);
    gtk_widget_set_visible(self->controls_bin, run_scores(self)->scores && !editing);
    gtk_button_set_label(GTK_BUTTON(self->edit_button),
                         editing ? _("Done Editing") : _("Edit Mask"));
}

static void stop_editing(VsInspectPage *self)
{
    if (self->study && self->editing)
        g_object_set(self, "editing", FALSE, NULL);
}

static gboolean is_at_end(VsInspectPage *self)
{
    GtkSingleSelection *frames = vs_filmstrip_get_frames(self->filmstrip);
    return gtk_single_selection_get_selected(frames) + 1 >=
           g_list_model_get_n_items(G_LIST_MODEL(frames));
}

static void stop_playing(VsInspectPage *self)
{
    if (self->study && self->player)
        g_object_set(self, "playing", FALSE, NULL);
}

/* It waits for a slow model, and skips no frame. */
static gboolean play_on(gpointer data)
{
    VsInspectPage *self = data;
    if (is_at_end(self))
        stop_playing(self);
    else if (vs_frame_feed_has_next(self->feed) && vs_sight_feed_has_next(self->sights))
        vs_filmstrip_step(self->filmstrip, 1);
    return G_SOURCE_CONTINUE;
}

static void set_playing(VsInspectPage *self, gboolean playing)
{
    g_clear_handle_id(&self->player, g_source_remove);
    self->player = playing ? g_timeout_add(PLAY_MS, play_on, self) : 0;
    gtk_button_set_icon_name(GTK_BUTTON(self->play_button), playing
                                                                ? "media-playback-pause-symbolic"
                                                                : "media-playback-start-symbolic");
    list_frames(self);
    if (playing && is_at_end(self))
        vs_filmstrip_step(self->filmstrip, -G_MAXINT);
}

/* The view of the frames that the first stage learned to make, which only some runs have. */
static gboolean offer_clean_view(VsInspectPage *self, VsRunItem *item)
{
    const VsRunSnapshot *run = vs_run_item_trained(item);
    gboolean offered = run && vs_settings_need_clean_frames(run->settings);
    gboolean shown = offered && has_chosen(self, PROP_VIEW, "clean");
    gtk_widget_set_visible(self->clean_button, offered);
    gtk_widget_set_visible(GTK_WIDGET(self->clean), shown);
    if (shown)
        vs_clean_view_show(self->clean, self->study, run);
    return shown;
}

static gboolean offer_navigation(VsInspectPage *self, VsRunItem *item)
{
    gboolean offered = item && vs_run_item_source(item) == VS_REAL;
    gboolean shown = offered && navigates(self);
    gtk_widget_set_visible(self->navigation_button, offered);
    gtk_widget_set_visible(GTK_WIDGET(self->sight_row), shown);
    gtk_widget_set_visible(GTK_WIDGET(self->sight_panel), shown);
    return shown;
}

static void on_depth_trained(VsInspectPage *self)
{
    vs_sight_feed_renew(self->sights);
}

static void refresh(GtkWidget *page)
{
    VsInspectPage *self = VS_INSPECT_PAGE(page);
    VsRunItem *item = vs_study_selected_run(self->study);
    gboolean real = shows_real(self);
    gboolean has_real = vs_study_snapshot(self->study)->domains[VS_REAL].frames->len > 0;
    gboolean ready = real ? has_real : usable_run(self) != NULL;
    gboolean clean = offer_clean_view(self, item);
    gboolean navigation = offer_navigation(self, item);
    if (clean != has_chosen(self, PROP_VIEW, "clean") || navigation != navigates(self)) {
        g_object_set(self, "view", "pictures", NULL);
        return;
    }
    gboolean evaluating = item && has_chosen(self, PROP_VIEW, "evaluation");
    gboolean framed = ready && !evaluating && !clean;
    gboolean pictures = real || navigation || has_chosen(self, PROP_VIEW, "pictures");
    if (!ready || !pictures)
        stop_editing(self);
    if (!ready || !pictures || self->editing)
        stop_playing(self);
    gtk_widget_action_set_enabled(page, "inspect.playing", ready && pictures && !self->editing);
    gtk_widget_set_visible(GTK_WIDGET(self->corruptions), can_corrupt(self));
    gtk_widget_set_visible(self->toolbar, item || has_real || real);
    gtk_widget_set_visible(self->run_box, item && !real);
    gtk_widget_set_visible(self->evaluation, evaluating);
    gtk_widget_set_visible(self->content, framed);
    gtk_widget_set_visible(self->pictures, pictures);
    gtk_widget_set_visible(GTK_WIDGET(self->table), has_chosen(self, PROP_VIEW, "confusion"));
    gtk_widget_set_visible(GTK_WIDGET(self->empty), !ready && !evaluating && !clean);
    gtk_widget_action_set_enabled(page, "inspect.view", item || has_real || real);
    gtk_widget_action_set_enabled(page, "inspect.mask", framed);
    gtk_widget_action_set_enabled(page, "inspect.step", framed);
    gtk_widget_action_set_enabled(page, "inspect.editing", ready && pictures);
    gtk_widget_action_set_enabled(page, "inspect.layout", framed && !real && !self->editing);
    gtk_widget_action_set_enabled(page, "inspect.unlabelled", ready && real);
    gtk_widget_set_visible(self->unlabelled_button, real);
    show_editing(self);
    g_autofree char *note = ready && !real ? vs_run_item_model_text(item) : NULL;
    gtk_label_set_text(self->model_note, note ? note : "");
    if (!ready)
        vs_status_page_set_text(self->empty, _("Nothing to Inspect Yet"),
                                real ? _("The project has no real frames.")
                                     : vs_run_item_lack(item));
}

static void catch_up(VsInspectPage *self)
{
    vs_edit_session_catch_up(self->session, vs_study_snapshot(self->study));
}

/* A new snapshot has everything read again, so it waits until editing is over. */
static gboolean on_tick(gpointer data)
{
    VsInspectPage *self = data;
    if (!self->editing && gtk_widget_get_mapped(data) && !vs_real_box_is_busy(self->real_box))
        catch_up(self);
    return G_SOURCE_CONTINUE;
}

static void on_caught_up(VsInspectPage *self)
{
    vs_study_set_snapshot(self->study, vs_edit_session_get(self->session)->newer);
}

static void set_editing(VsInspectPage *self, gboolean editing)
{
    if (editing == self->editing)
        return;
    if (editing && !shows_real(self) && run_source(self) == VS_REAL) {
        vs_filmstrip_stay(self->filmstrip);
        g_object_set(self, "view", "real", NULL);
        self->on_detour = TRUE;
    }
    self->editing = editing;
    self->heat_drawn = FALSE;
    if (editing) {
        g_set_str(&self->mask_before, self->choices[PROP_MASK]);
        gtk_widget_grab_focus(GTK_WIDGET(self->view));
    } else {
        g_clear_object(&self->edited);
        vs_edit_session_leave(self->session);
        catch_up(self);
        vs_edit_session_close(self->session);
    }
    feed_run(self);
    g_object_set(self, "mask", editing ? "fill" : self->mask_before, NULL);
    if (!editing && self->on_detour && shows_real(self))
        g_object_set(self, "view", "pictures", NULL);
    self->on_detour &= editing;
}

static void on_opened(VsInspectPage *self)
{
    self->heat_drawn = FALSE;
    vs_inspect_page_show_frame(self);
}

static void on_edited(VsInspectPage *self)
{
    const VsEditState *state = vs_edit_session_get(self->session);
    if (!state->touched || !self->edited || state->sheet->frame != self->edited->frame)
        return;
    self->heat_drawn &= vs_filmstrip_is_marked(self->filmstrip, state->sheet->frame);
    vs_filmstrip_mark(self->filmstrip, state->sheet->frame, vs_canvas_authorship(state->canvas));
    vs_inspect_page_show_frame(self);
}

/* The window may close on this, so it comes after all other handlers. */
static void report_saving(VsInspectPage *self)
{
    const char *failure = vs_edit_session_why_stuck(self->session);
    vs_study_set_saving(self->study, !failure && vs_edit_session_is_saving(self->session), failure);
}

static void on_fix(VsInspectPage *self)
{
    const VsFedFrame *fed = vs_frame_feed_get(self->feed);
    if (!fed || !fed->maps)
        return;
    guint index;
    VsRegionFix fix = {.frame = fed->layers.item->frame, .basis = run_scores(self)->basis};
    fix.region = vs_region_list_get_fix(self->regions, &index, &fix.ignore);
    fix.pixels = vs_heat_region_pixels(fed->maps, vs_overlay_controls_reading(self->controls),
                                       fix.frame->size, index, NULL);
    g_object_set(self, "view", "pictures", "editing", TRUE, NULL);
    vs_editor_fix(self->editor, fix);
}

static void unlabelled_action(VS_ACTION_ARGUMENTS)
{
    if (!vs_filmstrip_seek_unlabelled(VS_INSPECT_PAGE(widget)->filmstrip))
        vs_show_toast(widget, _("No other frame needs a mask"));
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
    if (id == PROP_EDITING)
        g_value_set_boolean(value, VS_INSPECT_PAGE(object)->editing);
    else if (id == PROP_PLAYING)
        g_value_set_boolean(value, VS_INSPECT_PAGE(object)->player != 0);
    else
        g_value_set_string(value, VS_INSPECT_PAGE(object)->choices[id]);
}

static void vs_inspect_page_set_property(GObject *object, guint id, const GValue *value,
                                         G_GNUC_UNUSED GParamSpec *pspec)
{
    VsInspectPage *self = VS_INSPECT_PAGE(object);
    gboolean was_real = shows_real(self);
    gboolean navigated = navigates(self);
    if (id == PROP_EDITING) {
        set_editing(self, g_value_get_boolean(value));
        return;
    }
    if (id == PROP_PLAYING) {
        set_playing(self, g_value_get_boolean(value));
        return;
    }
    g_set_str(&self->choices[id], g_value_get_string(value));
    vs_pen_set_style(vs_editor_get_pen(self->editor), self->choices[PROP_MASK]);
    if (shows_real(self) != was_real || navigates(self) != navigated) {
        stop_editing(self);
        on_scores_changed(self);
    }
    refresh(GTK_WIDGET(self));
    vs_inspect_page_show_frame(self);
}

static void vs_inspect_page_dispose(GObject *object)
{
    VsInspectPage *self = VS_INSPECT_PAGE(object);
    if (self->watch)
        g_signal_handlers_disconnect_by_data(self->watch, self);
    if (self->session) {
        g_signal_handlers_disconnect_by_data(self->session, self);
        vs_edit_session_leave(self->session);
    }
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_handle_id(&self->player, g_source_remove);
    g_clear_object(&self->session);
    g_clear_object(&self->edited);
    g_clear_pointer(&self->edited_run, g_free);
    g_clear_pointer(&self->mask_before, g_free);
    g_clear_object(&self->study);
    g_clear_object(&self->feed);
    g_clear_object(&self->sights);
    g_clear_object(&self->watch);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_INSPECT_PAGE);
    G_OBJECT_CLASS(vs_inspect_page_parent_class)->dispose(object);
    g_clear_pointer(&self->filter, g_ptr_array_unref);
    for (guint id = 0; id < N_PROPERTIES; id++)
        g_clear_pointer(&self->choices[id], g_free);
}

static void bind_template(GtkWidgetClass *widget_class)
{
    const GType parts[] = {VS_TYPE_CLEAN_VIEW,       VS_TYPE_CORRUPTION_BAR, VS_TYPE_COMPARE_VIEW,
                           VS_TYPE_CLASS_BAR,        VS_TYPE_CHECKPOINT_BAR, VS_TYPE_MIXUP_TABLE,
                           VS_TYPE_OVERLAY_CONTROLS, VS_TYPE_REGION_LIST,    VS_TYPE_SCORING_BOX,
                           VS_TYPE_FILMSTRIP,        VS_TYPE_JOB_VIEW,       VS_TYPE_EDITOR,
                           VS_TYPE_EDIT_PANEL,       VS_TYPE_REAL_BOX,       VS_TYPE_SIGHT_ROW,
                           VS_TYPE_SIGHT_PANEL};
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
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, run_box);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, unlabelled_button);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, layouts);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, edit_button);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, controls_bin);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, scoring_bin);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, checkpoints_bin);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, editor);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, panel);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, real_box);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, clean);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, clean_button);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, corruptions);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, play_button);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, navigation_button);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, sight_row);
    gtk_widget_class_bind_template_child(widget_class, VsInspectPage, sight_panel);
    gtk_widget_class_bind_template_callback(widget_class, on_depth_trained);
    gtk_widget_class_bind_template_callback(widget_class, on_fix);
    gtk_widget_class_bind_template_callback(widget_class, stop_editing);
    gtk_widget_class_bind_template_callback(widget_class, catch_up);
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
    g_object_class_install_property(
        object_class, PROP_EDITING,
        g_param_spec_boolean("editing", NULL, NULL, FALSE, G_PARAM_READWRITE));
    gtk_widget_class_install_property_action(widget_class, "inspect.editing", "editing");
    g_object_class_install_property(
        object_class, PROP_PLAYING,
        g_param_spec_boolean("playing", NULL, NULL, FALSE, G_PARAM_READWRITE));
    gtk_widget_class_install_property_action(widget_class, "inspect.playing", "playing");
    gtk_widget_class_install_action(widget_class, "inspect.step", "i", step_action);
    gtk_widget_class_install_action(widget_class, "inspect.unlabelled", NULL, unlabelled_action);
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
    self->sights = vs_sight_feed_new(vs_study_engine(study), vs_study_folder(study));
    self->watch = vs_score_watch_new(study, GTK_WIDGET(self));
    self->session = vs_edit_session_new(vs_study_project(study));
    self->timer = g_timeout_add_seconds(CATCH_UP_SECONDS, on_tick, self);
    vs_editor_attach(self->editor, self->session, self->view);
    vs_edit_panel_attach(self->panel, self->session, study);
    vs_sight_panel_attach(self->sight_panel, study);
    vs_real_box_follow(self->real_box, study);
    g_signal_connect_swapped(self->session, "opened", G_CALLBACK(on_opened), self);
    g_signal_connect_swapped(self->session, "changed", G_CALLBACK(on_edited), self);
    g_signal_connect_swapped(self->session, "changed", G_CALLBACK(report_saving), self);
    g_signal_connect_swapped(self->session, "caught-up", G_CALLBACK(on_caught_up), self);
    g_signal_connect(self, "unmap", G_CALLBACK(stop_editing), NULL);
    g_signal_connect(self, "unmap", G_CALLBACK(stop_playing), NULL);
    g_signal_connect_swapped(self->feed, "changed", G_CALLBACK(vs_inspect_page_show_frame), self);
    g_signal_connect_swapped(self->feed, "ahead", G_CALLBACK(vs_inspect_page_look_ahead), self);
    g_signal_connect_swapped(self->sights, "changed", G_CALLBACK(vs_inspect_page_show_sight), self);
    g_signal_connect_swapped(self->sights, "note", G_CALLBACK(vs_show_toast), self);
    g_signal_connect_swapped(self->watch, "changed", G_CALLBACK(on_scores_changed), self);
    vs_scoring_box_follow(self->scoring, self->watch, self->job_view);
    adw_bin_set_child(ADW_BIN(self->evaluation), vs_evaluation_view_new(study));
    vs_study_bind_chooser(study, self->run_chooser);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    return GTK_WIDGET(self);
}
