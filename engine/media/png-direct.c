#include "engine/media/png-direct.h"

#include "engine/media/image-file.h"

#include <zlib.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"

enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12 };
enum { GREY = 0, RGB = 2, PALETTE = 3 };
enum { SHORTEST_MATCH = 3, LONGEST_MATCH = 258, END_OF_BLOCK = 256, ADLER_BASE = 65521 };

static void put_number(GString *bytes, guint32 number)
{
    const guint32 big = GUINT32_TO_BE(number);

    g_string_append_len(bytes, (const char *)&big, sizeof big);
}

static guint32 get_number(const guint8 *bytes)
{
    guint32 big = 0;

    memcpy(&big, bytes, sizeof big);
    return GUINT32_FROM_BE(big);
}

static void add_chunk(GString *png, const char *type, const void *data, gsize size)
{
    put_number(png, size);
    g_string_append(png, type);
    g_string_append_len(png, data, (gssize)size);
    put_number(png, crc32_z(0, (const Bytef *)png->str + png->len - size - 4, size + 4));
}

static void add_text(GString *png, const char *key, const char *text)
{
    g_autofree char *both = g_strdup_printf("%s%c%s", key, '\0', text);

    add_chunk(png, "tEXt", both, strlen(key) + 1 + strlen(text));
}

static void mark_synthetic(GString *png)
{
    static const char *const text[] = {VS_SYNTHETIC_TEXT};

    for (gsize i = 0; i < G_N_ELEMENTS(text); i += 2)
        add_text(png, text[i], text[i + 1]);
}

/* A zlib stream of one block in deflate's fixed code (RFC 1950 and 1951). */
typedef struct {
    GString *bytes;
    guint32 bits;
    guint count;        /* of those bits */
    guint64 sum, total; /* the two halves of its checksum */
} Stream;

static void put_bits(Stream *stream, guint32 bits, guint count)
{
    stream->bits |= bits << stream->count;
    for (stream->count += count; stream->count >= 8; stream->count -= 8, stream->bits >>= 8)
        g_string_append_c(stream->bytes, (char)stream->bits);
}

/* Codes, unlike numbers, start with their highest bit. */
static void put_code(Stream *stream, guint32 code, guint count)
{
    guint32 reversed = 0;

    for (guint i = 0; i < count; i++)
        reversed = reversed << 1 | (code >> i & 1);
    put_bits(stream, reversed, count);
}

static void put_symbol(Stream *stream, guint symbol)
{
    if (symbol < 144)
        put_code(stream, 0x30 + symbol, 8);
    else if (symbol < 256)
        put_code(stream, 0x190 + symbol - 144, 9);
    else if (symbol < 280)
        put_code(stream, symbol - 256, 7);
    else
        put_code(stream, 0xc0 + symbol - 280, 8);
}

/* Repeats what lies `distance` bytes back, which is at most 4. */
static void put_match(Stream *stream, guint length, guint distance)
{
    const guint excess = length - SHORTEST_MATCH;
    const guint extra = excess < 8 || length == LONGEST_MATCH ? 0 : g_bit_storage(excess) - 3;

    put_symbol(stream, length == LONGEST_MATCH ? 285 : 257 + 4 * extra + (excess >> extra));
    put_bits(stream, excess & ((1U << extra) - 1), extra);
    put_code(stream, distance - 1, 5);
}

/* `count` pixels of `size` bytes each. */
static void put_run(Stream *stream, guint32 value, guint size, guint64 count)
{
    const guint64 length = count * size;
    guint64 sum = 0, total = 0;
    guint8 pixel[4] = {0};

    for (guint i = 0; i < size; i++) {
        pixel[i] = value >> 8 * (size - 1 - i) & 255;
        sum += pixel[i];
        total += sum;
    }
    total = count * total + length * stream->sum + length * (count - 1) / 2 * sum;
    stream->total = (stream->total + total) % ADLER_BASE;
    stream->sum = (stream->sum + count * sum) % ADLER_BASE;

    for (guint64 done = 0, step = 0; done < length; done += step) {
        step =
            done < size || length - done < SHORTEST_MATCH ? 1 : MIN(length - done, LONGEST_MATCH);
        if (step == 1)
            put_symbol(stream, pixel[done % size]);
        else
            put_match(stream, step, size);
    }
}

static GString *compress_runs(const VsRaster *layout, const GArray *runs, const guint32 *values)
{
    enum { LAST_FIXED_BLOCK = 3, NO_FILTER = 0 };
    Stream stream = {.bytes = g_string_new("\x78\x01"), .sum = 1};
    guint32 x = 0;

    put_bits(&stream, LAST_FIXED_BLOCK, 3);
    for (guint i = 0; i < runs->len; i++) {
        const VsRun run = g_array_index(runs, VsRun, i);

        if (x == 0)
            put_run(&stream, NO_FILTER, 1, 1);
        put_run(&stream, values[run.index], vs_raster_pixel_size(layout), run.length);
        x = (x + run.length) % layout->size.width;
    }
    put_symbol(&stream, END_OF_BLOCK);
    put_bits(&stream, 0, 7);
    put_number(stream.bytes, stream.total << 16 | stream.sum);
    return stream.bytes;
}

GBytes *vs_png_from_runs(const VsRaster *layout, const GArray *runs, const guint32 *values,
                         gboolean synthetic)
{
    const char type = layout->channels == 3 ? RGB : GREY;
    const char rest[5] = {(char)(8 * layout->sample_size), layout->palette_size ? PALETTE : type};
    GString *png = g_string_new(SIGNATURE);
    g_autoptr(GString) part = g_string_new(NULL);
    g_autoptr(GString) pixels = compress_runs(layout, runs, values);

    put_number(part, layout->size.width);
    put_number(part, layout->size.height);
    g_string_append_len(part, rest, sizeof rest);
    add_chunk(png, "IHDR", part->str, part->len);
    if (synthetic)
        mark_synthetic(png);
    g_string_truncate(part, 0);
    for (int i = 0; i < 3 * layout->palette_size; i++)
        g_string_append_c(part, (char)(layout->palette[i / 3] >> 8 * (2 - i % 3)));
    if (layout->palette_size)
        add_chunk(png, "PLTE", part->str, part->len);
    add_chunk(png, "IDAT", pixels->str, pixels->len);
    add_chunk(png, "IEND", "", 0);
    return g_string_free_to_bytes(png);
}

VsSize vs_png_size(GBytes *file)
{
    enum { WIDTH = SIGNATURE_SIZE + 8, HEIGHT = WIDTH + 4, END = HEIGHT + 4 };
    const guint8 *head = g_bytes_get_region(file, 1, 0, END);

    if (!head || memcmp(head, SIGNATURE, SIGNATURE_SIZE) != 0)
        return (VsSize){0};
    return (VsSize){(int)get_number(head + WIDTH), (int)get_number(head + HEIGHT)};
}

GBytes *vs_png_strip(GBytes *file, gboolean synthetic)
{
    static const char *const kept[] = {"IHDR", "PLTE", "tRNS", "IDAT", "IEND", NULL};
    const guint8 *chunk = g_bytes_get_region(file, 1, 0, SIGNATURE_SIZE);
    g_autoptr(GString) png = g_string_new(SIGNATURE);

    if (!chunk || memcmp(chunk, SIGNATURE, SIGNATURE_SIZE) != 0)
        return NULL;
    for (gsize at = SIGNATURE_SIZE; (chunk = g_bytes_get_region(file, 1, at, CHUNK_OVERHEAD));) {
        const gsize size = get_number(chunk);
        char type[5] = {0};

        memcpy(type, chunk + 4, 4);
        if (!g_bytes_get_region(file, 1, at, size + CHUNK_OVERHEAD) || g_str_equal(type, "eXIf") ||
            crc32_z(0, chunk + 4, size + 4) != get_number(chunk + 8 + size))
            return NULL;
        if (g_strv_contains(kept, type))
            g_string_append_len(png, (const char *)chunk, (gssize)(size + CHUNK_OVERHEAD));
        if (synthetic && g_str_equal(type, "IHDR"))
            mark_synthetic(png);
        if (g_str_equal(type, "IEND"))
            return g_string_free_to_bytes(g_steal_pointer(&png));
        at += size + CHUNK_OVERHEAD;
    }
    return NULL;
}
