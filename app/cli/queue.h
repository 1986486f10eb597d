/* What the commands that use the queue share. */
#pragma once

#include "app/cli/command.h"
#include "app/jobs/train.h"

/* `queue` itself only names its steps. */
extern const VsCommand vs_queue_command, vs_sweep_command;
/* vs_command_main() for the step that follows "queue" in `words`. */
int vs_queue_main(GStrv words);

/* Adds a run to the queue, and says so. */
gboolean vs_queue_from_command(VsCall *call, const VsTrainRequest *request, GError **error);
/* Works off the queue, or the entries of `sweep`, and puts `finished`, `failed` and `stopped` into
 * the answer. */
gboolean vs_queue_work(VsCall *call, const char *sweep, GError **error);
/* Lists the entries, or with `sweep` those of its entries that are not finished. */
gboolean vs_queue_say(VsCall *call, const char *sweep, GError **error);

static inline gboolean vs_answer_lacks(const VsCall *call, const char *list)
{
    return json_array_get_length(json_object_get_array_member(call->json, list)) == 0;
}
