#include "engine/base/error.h"

GQuark vs_error_quark(void)
{
    return g_quark_from_static_string("vs-error");
}

gboolean vs_fail(GError **error, VsError code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(VS_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}
