#include "ui/train/run-questions.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"

typedef struct {
    VsStudy *study;
    VsRunSnapshot *run;
    char *new_name;
    int step;
} Question;

typedef void (*Accept)(AdwAlertDialog *dialog, const char *response, Question *question);

static void free_question(gpointer data, G_GNUC_UNUSED GClosure *closure)
{
    Question *question = data;
    g_object_unref(question->study);
    vs_run_snapshot_unref(question->run);
    g_free(question->new_name);
    g_free(question);
}

static void ask(GtkWidget *widget, AdwAlertDialog *dialog, Accept accept, Question question)
{
    g_object_ref(question.study);
    vs_run_snapshot_ref(question.run);
    g_signal_connect_data(dialog, "response::accept", G_CALLBACK(accept),
                          g_memdup2(&question, sizeof question), free_question, G_CONNECT_DEFAULT);
    adw_dialog_present(ADW_DIALOG(dialog), widget);
}

static void train_up_to(const Question *question, VsTrainRequest request, int steps)
{
    g_autofree char *setting = g_strdup_printf("steps=%d", steps);
    request.settings = (const char *const[]){setting, NULL};
    vs_study_train(question->study, request);
}

static void extend(AdwAlertDialog *dialog, G_GNUC_UNUSED const char *response, Question *question)
{
    GtkSpinButton *more = GTK_SPIN_BUTTON(adw_alert_dialog_get_extra_child(dialog));
    gtk_spin_button_update(more);
    train_up_to(question, (VsTrainRequest){.run = question->run->name, .resume = TRUE},
                question->run->steps + gtk_spin_button_get_value_as_int(more));
}

void vs_ask_to_extend(GtkWidget *widget, VsStudy *study, VsRunSnapshot *run)
{
    GtkWidget *more = gtk_spin_button_new_with_range(
        1, MAX(1, vs_setting_find("steps")->maximum - run->steps), 100);
    g_object_set(more, "value", (double)run->steps, "numeric", TRUE, "activates-default", TRUE,
                 NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(more), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Further steps"), -1);
    AdwAlertDialog *dialog =
        vs_question_new(_("Train Longer"), _("How many further steps should the run take?"),
                        _("_Train"), ADW_RESPONSE_SUGGESTED);
    adw_alert_dialog_set_extra_child(dialog, more);
    ask(widget, dialog, extend, (Question){study, run, NULL, 0});
}

static void replay(G_GNUC_UNUSED AdwAlertDialog *dialog, G_GNUC_UNUSED const char *response,
                   Question *question)
{
    vs_study_train(question->study,
                   (VsTrainRequest){.run = question->new_name, .replay = question->run->name});
}

void vs_ask_to_replay(GtkWidget *widget, VsStudy *study, VsRunSnapshot *run)
{
    int steps = g_array_index(run->checkpoints, int, run->checkpoints->len - 1);
    g_autofree char *stem = g_strconcat(run->name, "-replay", NULL);
    g_autofree char *duration = vs_duration_text(steps * run->curves->seconds_per_step);
    char *name = vs_study_free_run_name(study, stem);
    g_autofree char *body = g_strdup_printf(
        _("A new run, “%s”, trains from the first step to step %d, and makes each recorded change "
          "when it is due. It then says whether it gave the same bits. That took “%s” about %s."),
        name, steps, run->name, duration);
    ask(widget, vs_question_new(_("Replay the Run"), body, _("_Replay"), ADW_RESPONSE_SUGGESTED),
        replay, (Question){study, run, name, steps});
}

static void keep(G_GNUC_UNUSED AdwAlertDialog *dialog, G_GNUC_UNUSED const char *response,
                 Question *question)
{
    g_autofree char *at = g_strdup_printf("%d", question->step);
    train_up_to(question,
                (VsTrainRequest){.run = question->new_name, .from = question->run->name, .at = at},
                question->step);
}

void vs_ask_to_keep(GtkWidget *widget, VsStudy *study, VsRunSnapshot *run, int step)
{
    gboolean best = step == run->measured->monitor->best_step;
    g_autofree char *stem = g_strconcat(run->name, best ? "-best" : "-kept", NULL);
    char *name = vs_study_free_run_name(study, stem);
    g_autofree char *body =
        g_strdup_printf(_("The checkpoint of step %d becomes a finished run, “%s”, which can be "
                          "scored, reviewed and exported like any other."),
                        step, name);
    ask(widget,
        vs_question_new(best ? _("Keep the Best Checkpoint") : _("Keep the Checkpoint"), body,
                        _("_Keep"), ADW_RESPONSE_SUGGESTED),
        keep, (Question){study, run, name, step});
}
