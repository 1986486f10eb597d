/* A generator that is loaded on the engine. Only jobs use it, since every call waits. */
#pragma once

#include "app/jobs/engine.h"
#include "engine/base/image.h"
#include "engine/base/tensor-set.h"

/* Enough threads that reading and writing pictures never keeps the engine waiting. */
#define VS_MODEL_THREADS CLAMP(g_get_num_processors() + 1, 3, 8)

typedef struct VsModel VsModel;

/* `precision` is as for vs_engine_run(), and `native` as for vs_translator_new(). */
VsModel *vs_model_new(VsEngine *engine, const char *precision, const VsTensorSet *weights,
                      gboolean native, GError **error);
/* `path` is a weight file or a run folder. */
VsModel *vs_model_open(VsEngine *engine, const char *path, gboolean native, GError **error);
void vs_model_free(VsModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsModel, vs_model_free)

/* Whether `path` leads to the file that the model was opened from, and that has not changed. */
gboolean vs_model_is_current(const VsModel *model, const char *path);

/* Several threads may call it at once. */
VsImage *vs_model_translate(VsModel *model, const VsImage *image, GError **error);
