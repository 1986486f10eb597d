/* The error domain of all of Verisim. Messages are translated, and name the file and the cause. */
#pragma once

#include <glib.h>

#define VS_ERROR (vs_error_quark())

typedef enum {
    VS_ERROR_FAILED,
    VS_ERROR_INVALID_SETTING, /* the user asked for something that cannot be: wrong usage */
    VS_ERROR_BAD_INPUT,       /* a missing, empty, damaged or unsupported file or folder */
    VS_ERROR_NO_MEMORY,
    VS_ERROR_DEVICE,
    VS_ERROR_DIVERGED,
} VsError;

GQuark vs_error_quark(void);

/* Sets `error` and returns FALSE, so that a check and its exit are one statement. */
gboolean vs_fail(GError **error, VsError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
