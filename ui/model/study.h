/* An open project as the pages share it: its data, its runs, the selected one, and those that
 * this window trains. Nothing here waits.
 *
 *   "data-changed"     void (VsStudy *)                   there is a new snapshot
 *   "runs-changed"     void (VsStudy *)                   a run, the selection or the machine did
 *   "note"             void (VsStudy *, const char *)     a sentence for the user
 *   "training-ended"   void (VsStudy *, const char *)     the cause of a failure, or NULL
 *   "saving-ended"     void (VsStudy *, const char *)     likewise, of a page's edits */
#pragma once

#include <gtk/gtk.h>

#include "app/jobs/doctor.h"
#include "app/jobs/train.h"
#include "ui/model/run-item.h"

#define VS_TYPE_STUDY (vs_study_get_type())
G_DECLARE_FINAL_TYPE(VsStudy, vs_study, VS, STUDY, GObject)

VsStudy *vs_study_new(VsEngine *engine, VsProject *project, VsProjectSnapshot *snapshot);

/* Calls `refresh` whenever `page` comes on screen, and on every change while it
 * is there. A hidden page costs nothing, and so takes nothing from training. */
void vs_study_follow(VsStudy *self, GtkWidget *page, void (*refresh)(GtkWidget *page));

VsEngine *vs_study_engine(VsStudy *self);
VsProject *vs_study_project(VsStudy *self);
const char *vs_study_folder(VsStudy *self);
VsProjectSnapshot *vs_study_snapshot(VsStudy *self);
void vs_study_set_snapshot(VsStudy *self, VsProjectSnapshot *snapshot);
/* While edits are on their way to the disk, the window stays with the project. */
void vs_study_set_saving(VsStudy *self, gboolean saving, const char *failure);
gboolean vs_study_is_saving(VsStudy *self);
gboolean vs_study_has_both_domains(VsStudy *self);

/* NULL until it is known, or if no device can be used. */
const VsDoctorReport *vs_study_machine(VsStudy *self);
/* How long the `paper` preset would take here, or 0 until that is known. */
double vs_study_paper_seconds(VsStudy *self);

/* Of VsRunItem, oldest first, but with each run's forks and replays right after it. */
GtkSingleSelection *vs_study_runs(VsStudy *self);
/* These three give NULL if there is none. */
VsRunItem *vs_study_find_run(VsStudy *self, const char *name);
VsRunItem *vs_study_selected_run(VsStudy *self);
VsRunItem *vs_study_training_run(VsStudy *self); /* the selected one, if it is among several */
/* Selects it now, or as soon as its folder has been seen. */
void vs_study_select_run(VsStudy *self, const char *name);
/* Puts the run among those that are compared, or takes it out. */
void vs_study_compare(VsStudy *self, VsRunItem *item, gboolean compared);
/* `stem`, a dash and a number, which no run has or is queued with. NULL stands for "run". */
char *vs_study_free_run_name(VsStudy *self, const char *stem);
/* Makes `chooser`, a drop-down or a combo row, list the runs and share the selection. */
void vs_study_bind_chooser(VsStudy *self, gpointer chooser);

/* Starts or resumes a run of this project, and selects it. Several take turns, step by step. */
void vs_study_train(VsStudy *self, VsTrainRequest request);
/* Starts a new run with the default settings, as soon as the names of the others are known. */
void vs_study_train_default(VsStudy *self);
/* Both are for a run that is live, in whichever process. What goes wrong becomes a note. */
void vs_study_steer(VsStudy *self, VsRunItem *item, VsRunWish wish);
void vs_study_change(VsStudy *self, VsRunItem *item, const char *setting, const char *text);
/* Stops all that this window trains. */
void vs_study_stop_training(VsStudy *self);
