/* Where a new folder is to be made: its name and its location. */
#pragma once

#include <adwaita.h>

#define VS_TYPE_DESTINATION_GROUP (vs_destination_group_get_type())
G_DECLARE_FINAL_TYPE(VsDestinationGroup, vs_destination_group, VS, DESTINATION_GROUP,
                     AdwPreferencesGroup)

/* The signal "changed" follows each change. */

void vs_destination_group_set_location(VsDestinationGroup *self, const char *location);
/* Replaces the last suggestion, but never a name that the user has typed. */
void vs_destination_group_suggest_name(VsDestinationGroup *self, const char *name);
/* NULL while the name cannot be a folder's, which the group then says. */
char *vs_destination_group_dup_path(VsDestinationGroup *self);
