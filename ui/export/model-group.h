/* Saves the selected run's model in a format that other programs read. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_MODEL_GROUP (vs_model_group_get_type())
G_DECLARE_FINAL_TYPE(VsModelGroup, vs_model_group, VS, MODEL_GROUP, AdwPreferencesGroup)

void vs_model_group_set_study(VsModelGroup *self, VsStudy *study);
/* What choosing `path` in the file dialog does, which has asked before replacing a file. */
void vs_model_group_save(VsModelGroup *self, const char *path);
