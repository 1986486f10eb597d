#include "app/export/tensorboard.h"

#include "engine/media/protobuf.h"

/* The numbers of the fields in event.proto and summary.proto. */
enum { EVENT_TIME = 1, EVENT_STEP = 2, EVENT_VERSION = 3, EVENT_SUMMARY = 5, EVENT_SESSION = 7 };
enum { SUMMARY_VALUE = 1, VALUE_TAG = 1, VALUE_NUMBER = 2, SESSION_STATUS = 1, STATUS_START = 1 };

/* Castagnoli's polynomial, which zlib's CRC does not use. */
static gpointer fill_crc_table(gpointer data)
{
    guint32 *table = data;

    for (guint32 byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0x82F63B78U : 0);
    }
    return table;
}

static void add_with_checksum(GString *file, const void *data, gsize size)
{
    static guint32 numbers[256];
    static GOnce once = G_ONCE_INIT;
    const guint32 *table = g_once(&once, fill_crc_table, numbers);
    guint32 crc = G_MAXUINT32;

    for (gsize i = 0; i < size; i++)
        crc = crc >> 8 ^ table[(crc ^ ((const guint8 *)data)[i]) & 0xFF];
    crc = ~crc;

    guint32 masked = GUINT32_TO_LE((crc >> 15 | crc << 17) + 0xA282EAD8U);
    g_string_append_len(file, data, (gssize)size);
    g_string_append_len(file, (const char *)&masked, sizeof masked);
}

static void add_event(GString *file, double time, int step, guint field, GString *content)
{
    g_autoptr(GString) event = g_string_new(NULL);

    vs_protobuf_double(event, EVENT_TIME, time);
    vs_protobuf_int(event, EVENT_STEP, step);
    vs_protobuf_part(event, field, content);

    guint64 size = GUINT64_TO_LE(event->len);
    add_with_checksum(file, &size, sizeof size);
    add_with_checksum(file, event->str, event->len);
}

void vs_events_begin(GString *file, double time)
{
    g_autoptr(GString) content = g_string_new("brain.Event:2");

    add_event(file, time, 0, EVENT_VERSION, content);
    vs_protobuf_int(content, SESSION_STATUS, STATUS_START);
    add_event(file, time, 0, EVENT_SESSION, content);
}

void vs_events_add_scalar(GString *summary, const char *tag, float value)
{
    g_autoptr(GString) entry = g_string_new(NULL);

    vs_protobuf_text(entry, VALUE_TAG, tag);
    vs_protobuf_float(entry, VALUE_NUMBER, value);
    vs_protobuf_part(summary, SUMMARY_VALUE, entry);
}

void vs_events_add_step(GString *file, double time, int step, GString *summary)
{
    add_event(file, time, step, EVENT_SUMMARY, summary);
}
