/* Pictures in files. PNG, JPEG and TIFF are read, told by content, and PNG is written. A file that
 * is damaged, cut short or of another kind fails with VS_ERROR_BAD_INPUT, naming it and the cause.
 */
#pragma once

#include "engine/base/image.h"

/* A larger file is refused unread. */
enum { VS_IMAGE_MAX_FILE_SIZE = 1 << 30 };

/* For metadata, so not translated. */
#define VS_SYNTHETIC_NOTICE "Synthetic: made by a model, and not a true recording"
#define VS_PATIENT_NOTICE "Translated from a recording of a patient: treat it as patient data"
/* For a format that has one comment. */
#define VS_TRANSLATION_COMMENT(of_patient)                                                         \
    ((of_patient) ? VS_SYNTHETIC_NOTICE ". " VS_PATIENT_NOTICE : VS_SYNTHETIC_NOTICE)
/* A PNG's keys and values in turn. */
#define VS_SYNTHETIC_TEXT                                                                          \
    "Software", ("Verisim " VS_VERSION), "Synthetic", "true", "Disclaimer", VS_SYNTHETIC_NOTICE

/* Whether the file begins as a PNG, a JPEG or a TIFF does. */
gboolean vs_image_recognize(const char *path);

/* Upright, as EXIF says, and laid over black where transparent. */
VsImage *vs_image_read(const char *path, GError **error);
/* The same, and the EXIF orientation that was applied: from 1, for none, to 8. */
VsImage *vs_image_read_turned(const char *path, int *orientation, GError **error);
/* The same, scaled down so that neither side exceeds `side`. Much cheaper for a JPEG. */
VsImage *vs_image_read_reduced(const char *path, int side, GError **error);

gboolean vs_image_write(const VsImage *image, const char *path, GError **error);
/* The same, marked in its metadata as made by a model. `text`, which may be NULL, adds to that:
 * key, value, ..., NULL. Keys are ASCII, and values UTF-8. */
gboolean vs_image_write_synthetic(const VsImage *image, const char *const *text, const char *path,
                                  GError **error);
/* The `text` for a translation, which may be NULL. */
const char *const *vs_translation_text(gboolean of_patient);
/* A 16-bit grey PNG, such as a depth map, from packed rows. */
gboolean vs_grey16_write(const guint16 *values, VsSize size, const char *path, GError **error);
