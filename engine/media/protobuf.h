/* Appends fields to a message in the wire format of Protocol Buffers. */
#pragma once

#include <glib.h>

void vs_protobuf_int(GString *message, guint field, gint64 number);
void vs_protobuf_float(GString *message, guint field, float number);
void vs_protobuf_double(GString *message, guint field, double number);
void vs_protobuf_bytes(GString *message, guint field, const void *data, gsize size);
void vs_protobuf_text(GString *message, guint field, const char *text);
/* Moves `part` into `message`, and leaves it empty. */
void vs_protobuf_part(GString *message, guint field, GString *part);
