/* The rows that say where a fork begins, and what becomes of its parent meanwhile.
 *
 *   "changed"   void (VsForkGroup *)   another starting point was chosen */
#pragma once

#include "ui/train/new-run-dialog.h"

#define VS_TYPE_FORK_GROUP (vs_fork_group_get_type())
G_DECLARE_FINAL_TYPE(VsForkGroup, vs_fork_group, VS, FORK_GROUP, AdwPreferencesGroup)

void vs_fork_group_set_start(VsForkGroup *self, VsForkStart start);

gboolean vs_fork_group_is_now(VsForkGroup *self);
/* The step at which it would begin now, or 0 if the parent has nothing to begin from. */
int vs_fork_group_step(VsForkGroup *self);
/* The parent's settings at that step. */
VsSettings *vs_fork_group_inherited(VsForkGroup *self);
/* The same, with the change that was asked for, and with steps left to take. */
VsSettings *vs_fork_group_proposed(VsForkGroup *self);
/* Whether that setting is among the first that the user should see. */
gboolean vs_fork_group_features(VsForkGroup *self, const VsSetting *setting);
/* At the parent's pace, or 0 if that is unknown. */
double vs_fork_group_seconds(VsForkGroup *self, const VsSettings *settings);

/* Sets `from` and `at`, whose texts belong to the group. */
void vs_fork_group_fill(VsForkGroup *self, VsTrainRequest *request);
/* Pauses the parent, if the user chose so. */
void vs_fork_group_settle_parent(VsForkGroup *self, VsStudy *study);
