#include "ui/inspect/scoring-box.h"

#include <glib/gi18n-lib.h>

#include "app/distortion/distortion-job.h"
#include "app/segment/segment.h"
#include "ui/model/job-slot.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"

struct _VsScoringBox {
    GtkBox parent_instance;
    GtkLabel *title, *text, *segmenter_text, *notes, *failure;
    GtkWidget *score_button, *segment_button;

    VsJobView *job_view;
    VsScoreWatch *watch;
    VsJob *job;
    char *run; /* the one that the last job was for */
    char *job_notes, *job_failure;
};

G_DEFINE_FINAL_TYPE(VsScoringBox, vs_scoring_box, GTK_TYPE_BOX)

static guint scored_signal;

static VsRunItem *selected_run(VsScoringBox *self)
{
    return vs_study_selected_run(vs_score_watch_study(self->watch));
}

static gboolean shows_own_run(VsScoringBox *self)
{
    return selected_run(self) && g_strcmp0(self->run, selected_run(self)->name) == 0;
}

static guint count_unscored(const VsRunScores *found)
{
    guint frames = found->basis ? found->basis->frames->len : 0;
    return frames - (found->scores ? vs_scores_frames(found->scores)->len : 0);
}

static const char *title_of(const VsRunScores *found)
{
    if (found->scores)
        return NULL;
    if (!found->lack)
        return _("Looking for Scores…");
    if (g_error_matches(found->lack, VS_SCORES_ERROR, VS_SCORES_ERROR_MISSING))
        return _("Not Scored Yet");
    return found->lack->domain == VS_SCORES_ERROR ? _("Scores Out of Date") : _("Cannot Be Scored");
}

static char *describe_scores(const VsRunScores *found)
{
    guint unscored = count_unscored(found);
    if (unscored > 0)
        return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u frame has not been scored.",
                                           "%u frames have not been scored.", unscored),
                               unscored);
    if (vs_basis_judges_labels(vs_scores_basis(found->scores)) &&
        !vs_scores_have(found->scores, VS_SIGNAL_FEATURES) &&
        !vs_basis_has_weights(vs_scores_basis(found->scores)))
        return g_strdup(_("These scores lack the features, which need pretrained weights. Scoring "
                          "again tries to fetch them."));
    return NULL;
}

static char *describe_lack(VsScoringBox *self, const VsRunScores *found)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) frames =
        found->basis ? vs_scoring_frames(found->basis, (VsScoring){0}, &cause) : NULL;
    if (!found->lack)
        return NULL;
    if (!frames)
        return g_strconcat((cause ? cause : found->lack)->message, ".", NULL);

    GString *text = g_string_new(NULL);
    if (g_error_matches(found->lack, VS_SCORES_ERROR, VS_SCORES_ERROR_MISSING))
        g_string_append(text,
                        !vs_basis_judges_labels(found->basis)
                            ? _("Scoring finds openings that appear, vanish or move, and puts the "
                                "worst frames first.")
                            : _("Scoring finds where a translation shows something other than its "
                                "label, and puts the worst frames first."));
    else
        g_string_append_printf(text, "%s.", found->lack->message);
    const VsRunSnapshot *run = vs_run_item_usable(selected_run(self));
    if (run && run->state == VS_RUN_TRAINING)
        g_string_append_printf(
            text, "\n\n%s", _("Scores last only until the model changes, so pause the run first."));
    return g_string_free(text, FALSE);
}

static void refresh(VsScoringBox *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const VsRunScores *found = vs_score_watch_get(self->watch);
    const VsSegmenter *segmenter = found->basis ? found->basis->segmenter : NULL;
    g_autofree char *text = found->scores ? describe_scores(found) : describe_lack(self, found);
    gboolean idle = !self->job && segmenter && found->basis->frames->len > 0;
    gboolean can_score = idle && text;
    gboolean labels = idle && vs_basis_judges_labels(found->basis);
    gboolean can_segment = labels && (segmenter->state == VS_SEGMENTER_ABSENT ||
                                      segmenter->state == VS_SEGMENTER_STALE);
    g_autofree char *busy = self->job ? g_strdup_printf(_("Scoring “%s”…"), self->run) : NULL;

    vs_label_show(self->title, busy ? busy : title_of(found));
    vs_label_show(self->text, busy ? NULL : text);
    const char *advice = labels && !found->scores ? segmenter->reason : NULL;
    if (advice && segmenter->state == VS_SEGMENTER_ABSENT)
        advice = _("A segmenter that has learned from your real masks makes scores sharper. It "
                   "trains for some minutes, once for the project.");
    vs_label_show(self->segmenter_text, advice);
    vs_label_show(self->notes, self->job || shows_own_run(self) ? self->job_notes : NULL);
    vs_label_show(self->failure, shows_own_run(self) ? self->job_failure : NULL);
    vs_job_view_set_job(self->job_view, self->job);

    gboolean never = g_error_matches(found->lack, VS_SCORES_ERROR, VS_SCORES_ERROR_MISSING);
    gtk_button_set_label(GTK_BUTTON(self->score_button),
                         never ? _("Score This Run") : _("Score Again"));
    vs_widget_set_style(self->score_button, "suggested-action", !found->scores);
    gtk_widget_set_visible(self->score_button, can_score);
    gtk_widget_set_visible(self->segment_button, can_segment);
    gtk_widget_action_set_enabled(widget, "scoring.start", can_score);
    gtk_widget_action_set_enabled(widget, "scoring.segment", can_segment);
}

static void on_note(VsScoringBox *self, const char *text)
{
    g_autofree char *older = self->job_notes;
    self->job_notes = g_strjoin("\n\n", text, older, NULL);
    refresh(self);
}

static void start(VsScoringBox *self, VsJob *job, VsJobFinished finished)
{
    g_clear_pointer(&self->job_notes, g_free);
    g_clear_pointer(&self->job_failure, g_free);
    g_signal_connect_object(job, "note", G_CALLBACK(on_note), self, G_CONNECT_SWAPPED);
    vs_job_slot_start(&self->job, job, finished, self);
    refresh(self);
}

static void on_ended(gpointer owner, VsJob *job)
{
    VsScoringBox *self = owner;
    if (vs_job_error(job) && !vs_job_was_cancelled(job))
        self->job_failure = g_strdup(vs_job_error(job)->message);
    /* Notes are kept only where they explain something that is still amiss. */
    else if (vs_job_error(job) ||
             vs_scores_have(vs_distortion_job_result(job)->findings->scores, VS_SIGNAL_FEATURES))
        g_clear_pointer(&self->job_notes, g_free);
    if (!vs_job_error(job) && shows_own_run(self))
        g_signal_emit(self, scored_signal, 0);
    vs_score_watch_look(self->watch);
    refresh(self);
}

static void score(VsScoringBox *self, gboolean again)
{
    VsStudy *study = vs_score_watch_study(self->watch);
    VsDistortionRequest request = {
        .project = vs_study_folder(study), .run = self->run, .what.again = again};
    start(self, vs_distortion_job_new(vs_study_engine(study), request), on_ended);
}

static void score_action(VS_ACTION_ARGUMENTS)
{
    VsScoringBox *self = VS_SCORING_BOX(widget);
    g_set_str(&self->run, selected_run(self)->name);
    score(self, count_unscored(vs_score_watch_get(self->watch)) == 0);
}

static void on_segmented(gpointer owner, VsJob *job)
{
    VsScoringBox *self = owner;
    if (vs_job_error(job)) {
        on_ended(self, job);
        return;
    }
    g_autofree char *text = g_strdup_printf(_("The segmenter’s mIoU on other videos is %.2f"),
                                            vs_segment_job_result(job)->miou);
    vs_show_toast(GTK_WIDGET(self), text);
    vs_score_watch_look(self->watch);
    score(self, FALSE);
}

static void segment_action(VS_ACTION_ARGUMENTS)
{
    VsScoringBox *self = VS_SCORING_BOX(widget);
    VsStudy *study = vs_score_watch_study(self->watch);
    g_set_str(&self->run, selected_run(self)->name);
    start(self, vs_segment_job_new(vs_study_engine(study), vs_study_project(study), NULL),
          on_segmented);
}

static void vs_scoring_box_dispose(GObject *object)
{
    VsScoringBox *self = VS_SCORING_BOX(object);
    vs_job_slot_abandon(&self->job);
    if (self->watch)
        g_signal_handlers_disconnect_by_data(self->watch, self);
    g_clear_object(&self->watch);
    g_clear_object(&self->job_view);
    g_clear_pointer(&self->run, g_free);
    g_clear_pointer(&self->job_notes, g_free);
    g_clear_pointer(&self->job_failure, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_SCORING_BOX);
    G_OBJECT_CLASS(vs_scoring_box_parent_class)->dispose(object);
}

static void vs_scoring_box_class_init(VsScoringBoxClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_scoring_box_dispose;
    scored_signal = vs_signal_new(klass, "scored", 0);
    gtk_widget_class_install_action(widget_class, "scoring.start", NULL, score_action);
    gtk_widget_class_install_action(widget_class, "scoring.segment", NULL, segment_action);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("scoring-box.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsScoringBox, title);
    gtk_widget_class_bind_template_child(widget_class, VsScoringBox, text);
    gtk_widget_class_bind_template_child(widget_class, VsScoringBox, segmenter_text);
    gtk_widget_class_bind_template_child(widget_class, VsScoringBox, notes);
    gtk_widget_class_bind_template_child(widget_class, VsScoringBox, failure);
    gtk_widget_class_bind_template_child(widget_class, VsScoringBox, score_button);
    gtk_widget_class_bind_template_child(widget_class, VsScoringBox, segment_button);
}

static void vs_scoring_box_init(VsScoringBox *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "scoring.");
}

void vs_scoring_box_follow(VsScoringBox *self, VsScoreWatch *watch, VsJobView *job_view)
{
    self->job_view = g_object_ref(job_view);
    self->watch = g_object_ref(watch);
    g_signal_connect_object(watch, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
    refresh(self);
}
