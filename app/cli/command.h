/* What a command of `verisim` is made of. docs/command-line.md is their manual. */
#pragma once

#include "app/jobs/engine.h"
#include "app/project/document.h"

/* One call of a command, and the two forms of its answer. */
typedef struct {
    GStrv operands;
    VsEngine *engine; /* if the command computes */
    GString *text;
    JsonObject *json;
} VsCall;

/* Its texts are untranslated. */
typedef struct {
    const char *name;
    const char *operands; /* a word for each, such as "MODEL INPUT" */
    const char *required; /* the options that it cannot do without, for the usage line */
    const char *summary;
    const GOptionEntry *options, *more_options;
    gboolean computes; /* takes --device and --precision */
    gboolean in_team;  /* is shared among the tasks of mpirun; otherwise rank 0 runs it alone */
    gboolean (*run)(VsCall *call, GError **error);
} VsCommand;

/* Values stay the bytes that were typed, so that a path works in any locale. */
#define VS_OPTION(name, variable, value, help)                                                     \
    {name, 0, 0, G_OPTION_ARG_FILENAME, variable, help, value}
#define VS_REPEATED_OPTION(name, variable, value, help)                                            \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, variable, help, value}
#define VS_FLAG(name, variable, help) {name, 0, 0, G_OPTION_ARG_NONE, variable, help, NULL}

extern const VsCommand vs_add_command, vs_convert_command, vs_doctor_command, vs_export_command,
    vs_frames_command, vs_inspect_command, vs_methods_command, vs_new_command, vs_open_command,
    vs_simulate_command, vs_train_command, vs_translate_command;

extern const VsCommand vs_distortion_command, vs_edits_command, vs_propose_command;
extern const VsCommand vs_corrupt_command;
extern const VsCommand vs_evaluate_command, vs_segment_command, vs_weights_command;
extern const VsCommand vs_depth_command, vs_locate_command;

extern const VsCommand vs_curves_command, vs_record_command, vs_runs_command, vs_steer_command;

extern const VsCommand vs_splat_command;

/* `review` itself only names its steps. */
extern const VsCommand vs_review_command;
/* vs_command_main() for the step that follows "review" in `words`. */
int vs_review_main(GStrv words);

/* Those that edit a project. */
extern const VsCommand vs_bring_back_command, vs_classes_command, vs_leave_out_command,
    vs_relink_command, vs_remove_command, vs_splits_command;

enum { VS_EXIT_DONE, VS_EXIT_FAILED, VS_EXIT_USAGE };

/* Reads `words`, of which the first is the command's name, runs it, prints its answer, and returns
 * the exit status. */
int vs_command_main(const VsCommand *command, GStrv words);
/* The same for the one of `steps` that follows the name of `command`, which runs if there is none.
 */
int vs_steps_main(const VsCommand *command, const VsCommand *steps, gsize count, GStrv words);

/* Fails as wrong usage if `value` is NULL. */
gboolean vs_require(gconstpointer value, const char *option, GError **error);
/* Leaves `number` as it is if `text` is NULL. Fails as wrong usage unless it is `least` or more. */
gboolean vs_read_number(const char *option, const char *text, guint least, guint64 *number,
                        GError **error);
/* Adds a line to the answer that is for people. */
void vs_say(VsCall *call, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a path to a JSON object, or null for NULL. */
void vs_put_path(JsonObject *object, const char *key, const char *path);

/* `keys` end with NULL, and `from` has them all. */
void vs_copy_members(JsonObject *object, JsonObject *from, const char *const *keys);

/* Becomes the studio, which opens `project` unless that is NULL. Returns only if it cannot. */
gboolean vs_become_studio(const char *project, GError **error);
