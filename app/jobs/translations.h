/* What a run makes of its source frames, whether it is a trained model or another tool's output.
 * Only jobs use it, since calls wait. Several threads may use one at once. */
#pragma once

#include "app/jobs/engine.h"
#include "app/project/project.h"
#include "app/video/frame-text.h"

enum { VS_NEWEST_MODEL = 0 };

typedef struct VsTranslations VsTranslations;

/* The domain whose frames the run translates. */
VsDomainKind vs_run_source_domain(const char *run_folder);

/* `step` is VS_NEWEST_MODEL or one of vs_translations_steps(). With a NULL `engine` no model is
 * loaded, so that a trained run's pictures cannot be read. Fails if the run does not translate
 * `source`. */
VsTranslations *vs_translations_open_from(VsEngine *engine, const char *run_folder, int step,
                                          VsDomainKind source, GError **error);
/* The same from the renders. */
VsTranslations *vs_translations_open(VsEngine *engine, const char *run_folder, int step,
                                     GError **error);
/* The same in whichever direction the run has. */
VsTranslations *vs_translations_open_any(VsEngine *engine, const char *run_folder, int step,
                                         GError **error);
/* The renders as they are: the baseline. */
VsTranslations *vs_translations_untranslated(void);
void vs_translations_free(VsTranslations *translations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTranslations, vs_translations_free)

/* The steps (int, rising) of the checkpoints that a run keeps. Another tool's output has none. */
GArray *vs_translations_steps(const char *run_folder);

/* The domain whose frames they are of. */
VsDomainKind vs_translations_source(const VsTranslations *translations);
/* A SHA-256 in hex that differs whenever the translation of some unchanged frame would. For the
 * newest model it is that of model.safetensors. */
const char *vs_translations_identity(const VsTranslations *translations);
/* Whether opening the run again would give the same. It reads no file's content. */
gboolean vs_translations_are_current(const VsTranslations *translations);
/* Whether they are another tool's output. */
gboolean vs_translations_are_imported(const VsTranslations *translations);
/* As many as should read at once. */
guint vs_translations_threads(const VsTranslations *translations);

/* A model has every frame, and another tool's output may lack some. */
gboolean vs_translations_has(const VsTranslations *translations, const VsFrame *frame);
/* The file in which another tool left the frame's translation, or NULL. */
const char *vs_translations_path(const VsTranslations *translations, const VsFrame *frame);
/* At the frame's size. `source` is the frame's own picture if the caller has read it, or NULL. */
VsImage *vs_translations_read(VsTranslations *translations, const VsFrame *frame, VsImage *source,
                              GError **error);
/* From now on, a model sees frames without their burnt-in text, and that place is painted out in
 * each translation too. `text` must outlive their reading, and NULL ends it. */
void vs_translations_hide_text(VsTranslations *translations, const VsFrameText *text);

/* Whether a loaded model has a first stage that removes artifacts. */
gboolean vs_translations_can_clean(const VsTranslations *translations);
/* What that stage makes of `source`. */
VsImage *vs_translations_clean(VsTranslations *translations, const VsImage *source, GError **error);
