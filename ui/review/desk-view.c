#include "ui/review/desk-view.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/review/questions.h"
#include "engine/base/file.h"
#include "ui/review/key-label.h"
#include "ui/review/remarks-panel.h"
#include "ui/review/session.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

enum { DOUBLE_CLICK_MS = 300 };

struct _VsDeskView {
    GtkBox parent_instance;
    GtkStack *states;
    AdwStatusPage *welcome, *thanks;
    GtkWidget *top_bar, *bottom_bar, *stage, *side_panel, *leave_button, *undo_button,
        *score_button, *file_button;
    GtkLabel *question, *counter, *last_answer, *saving_note;
    GtkProgressBar *progress;
    GtkEditable *reviewer;
    GtkBox *choice_box;
    VsSlideView *slide_view;
    VsRemarksPanel *remarks;

    VsSession *session;
    gboolean shows_score;
    GtkEventController *key_watch; /* on the window, while this is on screen */
    guint held_key;
    gboolean key_repeats;
    gint64 clicked; /* when a choice last was */
};

G_DEFINE_FINAL_TYPE(VsDeskView, vs_desk_view, GTK_TYPE_BOX)

static VsDesk *desk_of(VsDeskView *self)
{
    return vs_session_desk(self->session);
}

static gboolean is_showing(VsDeskView *self, gpointer state)
{
    return gtk_stack_get_visible_child(self->states) == state;
}

static void take_focus(VsDeskView *self)
{
    gtk_widget_grab_focus(is_showing(self, self->welcome) ? GTK_WIDGET(self->reviewer)
                                                          : GTK_WIDGET(self->slide_view));
}

static char *dup_reviewer(VsDeskView *self)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(self->reviewer)));
}

static void enable_actions(VsDeskView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autofree char *reviewer = dup_reviewer(self);
    const gboolean begun = !is_showing(self, self->welcome);
    gtk_widget_action_set_enabled(widget, "desk.begin", !begun && *reviewer);
    gtk_widget_action_set_enabled(widget, "desk.choose", is_showing(self, self->stage));
    gtk_widget_action_set_enabled(widget, "desk.arrow", is_showing(self, self->stage));
    gtk_widget_action_set_enabled(widget, "desk.undo",
                                  begun && vs_session_previous(self->session) >= 0);
    gtk_widget_action_set_enabled(widget, "desk.score",
                                  begun && gtk_widget_get_visible(self->score_button));
}

/* A score is told only of a picture that has its verdict, and only on request: in a queue that is
 * worst first, it says much about the next one too. */
static void show_last_answer(VsDeskView *self)
{
    VsDesk *desk = desk_of(self);
    const int previous = vs_session_previous(self->session);
    const double score = previous >= 0 && desk->kind == VS_REVIEW_QUALITY && desk->calls->score
                             ? desk->calls->score(desk, previous)
                             : NAN;
    g_autoptr(GString) text = g_string_new(NULL);
    if (previous >= 0) {
        const VsAnswer *answer = vs_answer_at(vs_session_answers(self->session), previous);
        vs_append_part(text, _("Your last answer: %s"), _(vs_choice_option(answer->choice)->title));
    }
    if (self->shows_score && !isnan(score))
        vs_append_part(text, _("The computer rated that picture’s faults %.0f out of 100"),
                       100 * score);
    gtk_label_set_text(self->last_answer, text->str);
    gtk_widget_set_visible(self->score_button, !isnan(score));
}

static void show_thanks(VsDeskView *self, guint answered)
{
    const VsDesk *desk = desk_of(self);
    g_autoptr(GString) text = g_string_new(_("All your answers are saved."));
    if (answered < desk->count)
        g_string_append_printf(g_string_append_c(text, ' '), _("%u of %u could not be shown."),
                               desk->count - answered, desk->count);
    if (desk->answers_path)
        g_string_append_printf(text, "\n\n%s\n%s",
                               _("Please send this file to whoever asked you for the review:"),
                               vs_file_label(desk->answers_path));
    gtk_widget_set_visible(self->file_button, desk->answers_path != NULL);
    vs_status_page_set_text(self->thanks, _("That Was the Last One. Thank You!"), text->str);
}

static void show_answers_file(VsDeskView *self)
{
    g_autoptr(GFile) file = g_file_new_for_path(desk_of(self)->answers_path);
    g_autoptr(GtkFileLauncher) launcher = gtk_file_launcher_new(file);
    gtk_file_launcher_open_containing_folder(
        launcher, GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), NULL, NULL, NULL);
}

static void on_moved(VsDeskView *self)
{
    const VsDesk *desk = desk_of(self);
    const guint position = vs_session_position(self->session);
    const guint answered = vs_answers_count(vs_session_answers(self->session));
    const gboolean is_over = position == desk->count;
    g_autofree char *path = desk->answers_path ? vs_path_text(desk->answers_path) : NULL;
    if (is_over)
        show_thanks(self, answered);
    if (path)
        vs_label_printf(self->saving_note, _("Saved as you go. The file to send back is %s"), path);
    gtk_stack_set_visible_child(self->states, is_over ? GTK_WIDGET(self->thanks) : self->stage);
    gtk_widget_set_visible(self->top_bar, TRUE);
    gtk_widget_set_visible(self->bottom_bar, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self->choice_box), !is_over);
    gtk_label_set_text(self->question,
                       is_over ? "" : _(vs_question_as_put(desk->kind, desk->to_virtual).question));
    vs_label_printf(self->counter, _("%u of %u"), MIN(position + 1, desk->count), desk->count);
    gtk_progress_bar_set_fraction(self->progress, (double)answered / desk->count);
    vs_slide_view_begin(self->slide_view, vs_session_slide(self->session));
    vs_remarks_panel_show(self->remarks, vs_session_taken_back(self->session));
    show_last_answer(self);
    enable_actions(self);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        take_focus(self);
}

static void on_ready(VsDeskView *self)
{
    vs_slide_view_renew(self->slide_view, vs_session_slide(self->session));
}

static void on_resized(VsDeskView *self)
{
    vs_session_set_room(self->session, vs_slide_view_room(self->slide_view));
}

static void on_failed(VsDeskView *self, const char *cause)
{
    vs_show_failure(GTK_WIDGET(self),
                    is_showing(self, self->welcome) ? _("Could Not Begin")
                                                    : _("Your Answer Was Not Saved"),
                    cause);
}

static void on_skipped(VsDeskView *self, const char *cause)
{
    g_autofree char *text = g_strdup_printf(_("A picture is passed over. %s"), cause);
    vs_show_toast(GTK_WIDGET(self), text);
}

static void begin_action(VS_ACTION_ARGUMENTS)
{
    g_autofree char *reviewer = dup_reviewer(VS_DESK_VIEW(widget));
    vs_session_begin(VS_DESK_VIEW(widget)->session, reviewer);
}

static void on_reviewer_entered(VsDeskView *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "desk.begin", NULL);
}

/* Neither a key that is held down nor one that comes before its picture answers anything. */
static void choose(VsDeskView *self, VsChoice choice)
{
    const VsReviewKind kind = desk_of(self)->kind;
    VsAnswer answer = {.choice = choice};
    if (self->key_repeats || !vs_slide_view_seen(self->slide_view) ||
        !vs_question_offers(kind, choice))
        return;
    if (kind == VS_REVIEW_QUALITY)
        vs_remarks_panel_read(self->remarks, &answer);
    vs_session_answer(self->session, &answer);
    g_free(answer.comment);
}

static void choose_action(VS_ACTION_ARGUMENTS)
{
    choose(VS_DESK_VIEW(widget), g_variant_get_int32(target));
}

/* The second half of a double click would answer for the next picture. */
static void on_choice_clicked(VsDeskView *self, GObject *button)
{
    const gint64 now = g_get_monotonic_time();
    if (now - self->clicked < DOUBLE_CLICK_MS * G_TIME_SPAN_MILLISECOND)
        return;
    self->clicked = now;
    choose(self, GPOINTER_TO_INT(g_object_get_data(button, "choice")));
}

static void arrow_action(VS_ACTION_ARGUMENTS)
{
    VsDeskView *self = VS_DESK_VIEW(widget);
    const VsQuestion *question = vs_question(desk_of(self)->kind);
    const char *key = g_variant_get_string(target, NULL);
    vs_remarks_panel_move_box(self->remarks, g_str_equal(key, "Right") - g_str_equal(key, "Left"),
                              g_str_equal(key, "Down") - g_str_equal(key, "Up"));
    for (guint i = 0; i < question->count; i++)
        if (g_str_equal(key, vs_choice_option(question->choices[i])->key))
            choose(self, question->choices[i]);
}

static void undo_action(VS_ACTION_ARGUMENTS)
{
    if (!VS_DESK_VIEW(widget)->key_repeats)
        vs_session_undo(VS_DESK_VIEW(widget)->session);
}

static void score_action(VS_ACTION_ARGUMENTS)
{
    VsDeskView *self = VS_DESK_VIEW(widget);
    self->shows_score = !self->shows_score;
    show_last_answer(self);
}

static gboolean on_key_pressed(VsDeskView *self, G_GNUC_UNUSED guint key, guint code)
{
    self->key_repeats = code == self->held_key;
    self->held_key = code;
    return GDK_EVENT_PROPAGATE;
}

static void forget_held_key(VsDeskView *self)
{
    self->key_repeats = FALSE;
    self->held_key = 0;
}

static void vs_desk_view_map(GtkWidget *widget)
{
    VsDeskView *self = VS_DESK_VIEW(widget);
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
    GTK_WIDGET_CLASS(vs_desk_view_parent_class)->map(widget);
    forget_held_key(self);
    self->key_watch = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(self->key_watch, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(self->key_watch, "key-pressed", G_CALLBACK(on_key_pressed), self);
    g_signal_connect_swapped(self->key_watch, "key-released", G_CALLBACK(forget_held_key), self);
    g_signal_connect_swapped(window, "notify::is-active", G_CALLBACK(forget_held_key), self);
    gtk_widget_add_controller(window, self->key_watch);
    take_focus(self);
}

static void vs_desk_view_unmap(GtkWidget *widget)
{
    VsDeskView *self = VS_DESK_VIEW(widget);
    GtkWidget *window = gtk_event_controller_get_widget(self->key_watch);
    g_signal_handlers_disconnect_by_func(window, forget_held_key, self);
    gtk_widget_remove_controller(window, g_steal_pointer(&self->key_watch));
    GTK_WIDGET_CLASS(vs_desk_view_parent_class)->unmap(widget);
}

static gboolean vs_desk_view_grab_focus(GtkWidget *widget)
{
    take_focus(VS_DESK_VIEW(widget));
    return TRUE;
}

static void vs_desk_view_dispose(GObject *object)
{
    VsDeskView *self = VS_DESK_VIEW(object);
    if (self->session)
        g_signal_handlers_disconnect_by_data(self->session, self);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_DESK_VIEW);
    G_OBJECT_CLASS(vs_desk_view_parent_class)->dispose(object);
    g_clear_object(&self->session);
}

static void vs_desk_view_class_init(VsDeskViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_desk_view_dispose;
    widget_class->map = vs_desk_view_map;
    widget_class->unmap = vs_desk_view_unmap;
    widget_class->grab_focus = vs_desk_view_grab_focus;
    gtk_widget_class_install_action(widget_class, "desk.begin", NULL, begin_action);
    gtk_widget_class_install_action(widget_class, "desk.choose", "i", choose_action);
    gtk_widget_class_install_action(widget_class, "desk.arrow", "s", arrow_action);
    gtk_widget_class_install_action(widget_class, "desk.undo", NULL, undo_action);
    gtk_widget_class_install_action(widget_class, "desk.score", NULL, score_action);

    g_type_ensure(VS_TYPE_REMARKS_PANEL);
    g_type_ensure(VS_TYPE_SLIDE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("desk-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, states);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, welcome);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, thanks);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, top_bar);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, bottom_bar);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, stage);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, side_panel);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, leave_button);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, undo_button);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, score_button);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, file_button);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, question);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, counter);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, last_answer);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, saving_note);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, progress);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, reviewer);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, choice_box);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, slide_view);
    gtk_widget_class_bind_template_child(widget_class, VsDeskView, remarks);
    gtk_widget_class_bind_template_callback(widget_class, enable_actions);
    gtk_widget_class_bind_template_callback(widget_class, on_reviewer_entered);
    gtk_widget_class_bind_template_callback(widget_class, on_resized);
    gtk_widget_class_bind_template_callback(widget_class, show_answers_file);
}

static void vs_desk_view_init(VsDeskView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "desk.");
    vs_remarks_panel_attach(self->remarks, self->slide_view);
    vs_key_label_put(self->undo_button, _("Undo"), "Z");
    vs_key_label_put(self->score_button, _("Computer’s Rating"), "S");
    gtk_entry_set_max_length(GTK_ENTRY(self->reviewer), VS_MOST_REVIEWER);
}

static void add_choices(VsDeskView *self, const VsQuestion *question)
{
    for (guint i = 0; i < question->count; i++) {
        const VsOption *option = vs_choice_option(question->choices[i]);
        GtkWidget *button = gtk_button_new();
        vs_key_label_put(button, _(option->title), option->key);
        gtk_widget_add_css_class(button, option->name);
        g_object_set_data(G_OBJECT(button), "choice", GINT_TO_POINTER(question->choices[i]));
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_choice_clicked), self);
        gtk_box_append(self->choice_box, button);
    }
}

static void show_welcome(VsDeskView *self, const VsDesk *desk)
{
    const VsQuestion question = vs_question_as_put(desk->kind, desk->to_virtual);
    g_autoptr(GString) text = g_string_new(_(question.welcome));
    g_string_append(text, "\n\n");
    g_string_append_printf(text,
                           g_dngettext(GETTEXT_PACKAGE, "There is %u to look at.",
                                       "There are %u to look at.", desk->count),
                           desk->count);
    g_string_append_printf(text, " %s",
                           _("Each answer is saved at once, so you can stop at any time and go on "
                             "later under the same name."));
    if (desk->has_real_frames)
        g_string_append_printf(text, "\n\n%s",
                               desk->to_virtual
                                   ? _("All of them come from patients: keep them confidential.")
                                   : _("The real ones show patients: keep them confidential."));
    vs_status_page_set_text(self->welcome, _(question.title), text->str);
    gtk_editable_set_text(self->reviewer, desk->last_reviewer ? desk->last_reviewer : "");
}

GtkWidget *vs_desk_view_new(VsDesk *desk, const char *leave_action)
{
    VsDeskView *self = g_object_new(VS_TYPE_DESK_VIEW, NULL);
    self->session = vs_session_new(desk);
    g_signal_connect_swapped(self->session, "moved", G_CALLBACK(on_moved), self);
    g_signal_connect_swapped(self->session, "ready", G_CALLBACK(on_ready), self);
    g_signal_connect_swapped(self->session, "failed", G_CALLBACK(on_failed), self);
    g_signal_connect_swapped(self->session, "skipped", G_CALLBACK(on_skipped), self);
    vs_slide_view_set_kind(self->slide_view, desk->kind);
    gtk_widget_set_visible(self->side_panel, desk->kind == VS_REVIEW_QUALITY);
    g_object_set(self->leave_button, "action-name", leave_action, "visible", leave_action != NULL,
                 NULL);
    gtk_widget_set_visible(self->top_bar, leave_action != NULL);
    add_choices(self, vs_question(desk->kind));
    show_welcome(self, desk);
    enable_actions(self);
    return GTK_WIDGET(self);
}
