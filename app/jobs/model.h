/* A generator that is loaded on the engine. Only jobs use it, since every call waits. */
#pragma once

#include "app/jobs/engine.h"
#include "engine/base/image.h"

typedef struct VsModel VsModel;

/* The weight file that `path` is, or that the run folder `path` holds. */
char *vs_model_find_file(const char *path, GError **error);

/* `path` is a weight file or a run folder, and `native` is as for vs_translator_new(). */
VsModel *vs_model_open(VsEngine *engine, const char *path, gboolean native, GError **error);
/* The same, with the checksum of the file. Fails unless all ranks of a team have that model. */
VsModel *vs_model_open_checked(VsEngine *engine, const char *path, gboolean native, char **sha256,
                               GError **error);
/* The generator as it was at one of a run's checkpoints. */
VsModel *vs_model_open_checkpoint(VsEngine *engine, const char *run_folder, int step,
                                  GError **error);
void vs_model_free(VsModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsModel, vs_model_free)

/* Whether `path` leads to the file that the model was opened from, and that has not changed. */
gboolean vs_model_is_current(const VsModel *model, const char *path);

/* As many as must read, translate and write pictures at once to keep the engine busy. */
guint vs_model_threads(const VsModel *model);
/* Several threads may call it at once. */
VsImage *vs_model_translate(VsModel *model, const VsImage *image, GError **error);
/* Whether it was trained to translate real frames. */
gboolean vs_model_reads_patients(const VsModel *model);
/* Whether it has two stages, of which the first removes artifacts. */
gboolean vs_model_cleans(const VsModel *model);
/* That stage's picture. */
VsImage *vs_model_clean(VsModel *model, const VsImage *image, GError **error);
