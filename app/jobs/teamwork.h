/* What jobs do together in a team. Every rank calls these alike; alone, they succeed at once. */
#pragma once

#include "engine/backends/device.h"

/* Waits for all ranks. Fails if one has given up. */
gboolean vs_team_meet(const VsTeam *team, GError **error);
/* Fails with `complaint` unless all ranks give the same `text`. */
gboolean vs_team_check_same(const VsTeam *team, const char *complaint, const char *text,
                            GError **error);
gboolean vs_team_check_same_device(const VsTeam *team, const VsBackendInfo *backend,
                                   GError **error);
/* `frames` holds VsFrame. */
gboolean vs_team_check_same_frames(const VsTeam *team, const GPtrArray *frames, GError **error);
/* Rank 0's `text`. */
char *vs_team_first_text(const VsTeam *team, const char *text, GError **error);
/* Gives every rank the messages that any of them has among its `count` `causes`. */
gboolean vs_team_pool_causes(const VsTeam *team, GError **causes, guint count, GError **error);
