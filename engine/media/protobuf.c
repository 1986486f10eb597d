#include "engine/media/protobuf.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

static void put_varint(GString *message, guint64 number)
{
    for (; number >= 128; number >>= 7)
        g_string_append_c(message, (char)(number | 128));
    g_string_append_c(message, (char)number);
}

void vs_protobuf_int(GString *message, guint field, gint64 number)
{
    put_varint(message, field << 3 | WIRE_VARINT);
    put_varint(message, (guint64)number);
}

void vs_protobuf_float(GString *message, guint field, float number)
{
    put_varint(message, field << 3 | WIRE_FIXED32);
    g_string_append_len(message, (const char *)&number, sizeof number);
}

void vs_protobuf_double(GString *message, guint field, double number)
{
    put_varint(message, field << 3 | WIRE_FIXED64);
    g_string_append_len(message, (const char *)&number, sizeof number);
}

void vs_protobuf_bytes(GString *message, guint field, const void *data, gsize size)
{
    put_varint(message, field << 3 | WIRE_BYTES);
    put_varint(message, size);
    g_string_append_len(message, data, (gssize)size);
}

void vs_protobuf_text(GString *message, guint field, const char *text)
{
    vs_protobuf_bytes(message, field, text, strlen(text));
}

void vs_protobuf_part(GString *message, guint field, GString *part)
{
    vs_protobuf_bytes(message, field, part->str, part->len);
    g_string_truncate(part, 0);
}
