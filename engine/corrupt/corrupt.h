/* The artifacts of the corruption benchmark, which docs/corrupt.md defines. All of this keeps no
 * state, and runs on the caller's thread. */
#pragma once

#include "engine/base/image.h"

/* Random numbers are keyed on these, so new types go last. */
typedef enum {
    VS_CORRUPTION_NOISE,
    VS_CORRUPTION_CONTRAST,
    VS_CORRUPTION_DEFOCUS,
    VS_CORRUPTION_MOTION,
    VS_CORRUPTION_ZOOM,
    VS_CORRUPTION_FOG,
    VS_CORRUPTION_DARK,
    VS_CORRUPTION_TYPE_COUNT,
} VsCorruptionType;

enum { VS_SEVERITY_MAX = 5 };

/* Such as "fog": for files and the command line, so not translated. */
const char *vs_corruption_name(VsCorruptionType type);
/* Such as "Motion blur", translated. */
const char *vs_corruption_title(VsCorruptionType type);
/* Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_corruption_parse(const char *name, VsCorruptionType *type, GError **error);

typedef struct {
    VsCorruptionType type;
    int severity; /* from 1 to VS_SEVERITY_MAX; 0 leaves the picture as it is */
} VsCorruption;

/* What is done to one picture, in order. */
typedef struct {
    guint count;
    VsCorruption steps[VS_CORRUPTION_TYPE_COUNT];
} VsCorruptions;

/* The severity of `type` in `list`, or 0. */
int vs_corruptions_severity(const VsCorruptions *list, VsCorruptionType type);
/* Appends `step`, unless its type is there already. */
gboolean vs_corruptions_add(VsCorruptions *list, VsCorruption step);

/* All chance in a picture's corruption comes from this. Severity has no part in it, so the angle
 * of motion and the banks of fog stay put while a slider moves. */
typedef struct {
    guint64 seed;
    const char *name;
} VsCorruptionKey;

/* What is asked for. Whatever is zero is left to chance. */
typedef struct {
    VsCorruptions types; /* without severities; none means two distinct ones */
    int severity;
} VsCorruptionChoice;

VsCorruptions vs_corruptions_draw(const VsCorruptionChoice *choice, VsCorruptionKey key);
/* Of its motion blur, in degrees from -45 to 45. */
double vs_motion_angle(VsCorruptionKey key);

/* A picture of the same size, which is `image` itself if nothing is done. Fails with
 * VS_ERROR_NO_MEMORY. */
VsImage *vs_corrupt(VsImage *image, const VsCorruptions *list, VsCorruptionKey key, GError **error);
