#include "engine/splat/ply.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LARGEST_FILE ((guint64)4 << 30)

enum { LONGEST_HEADER = 1 << 16, LONGEST_NUMBER = 64, NORMALS = 3 };

static char *name_of(int number)
{
    if (number >= VS_GAUSSIAN_NUMBER(rotation))
        return g_strdup_printf("rot_%d", number - VS_GAUSSIAN_NUMBER(rotation));
    if (number >= VS_GAUSSIAN_NUMBER(scale))
        return g_strdup_printf("scale_%d", number - VS_GAUSSIAN_NUMBER(scale));
    if (number == VS_GAUSSIAN_NUMBER(opacity))
        return g_strdup("opacity");
    if (number >= VS_GAUSSIAN_NUMBER(harmonics))
        return g_strdup_printf("f_rest_%d", number - VS_GAUSSIAN_NUMBER(harmonics));
    if (number >= VS_GAUSSIAN_NUMBER(color))
        return g_strdup_printf("f_dc_%d", number - VS_GAUSSIAN_NUMBER(color));
    return g_strdup_printf("%c", 'x' + number);
}

gboolean vs_ply_write(const GArray *gaussians, const char *path, GError **error)
{
    static const float normals[NORMALS] = {0};
    g_autoptr(GString) file = g_string_new(NULL);

    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    g_string_printf(file, "ply\nformat binary_little_endian 1.0\nelement vertex %u\n",
                    gaussians->len);
    for (int number = 0; number < VS_GAUSSIAN_NUMBERS; number++) {
        g_autofree char *name = name_of(number);

        if (number == VS_GAUSSIAN_NUMBER(color))
            g_string_append(file, "property float nx\nproperty float ny\nproperty float nz\n");
        g_string_append_printf(file, "property float %s\n", name);
    }
    g_string_append(file, "end_header\n");
    for (guint i = 0; i < gaussians->len; i++) {
        const char *gaussian = (const char *)&g_array_index(gaussians, VsGaussian, i);
        const gssize before = offsetof(VsGaussian, color);

        g_string_append_len(file, gaussian, before);
        g_string_append_len(file, (const char *)normals, sizeof normals);
        g_string_append_len(file, gaussian + before, (gssize)sizeof(VsGaussian) - before);
    }
    return vs_file_write(path, file->str, file->len, error);
}

typedef enum { TEXT, LITTLE_ENDIAN_BINARY, BIG_ENDIAN_BINARY, UNKNOWN_FORMAT } Format;

typedef struct {
    char *name;
    gsize size;
    gboolean is_real;
    int number; /* of a VsGaussian, or -1 */
} Property;

typedef struct {
    const char *next, *end;
    Format format;
    guint64 count;
    GArray *properties; /* of a vertex */
} Reader;

static void clear_property(gpointer property)
{
    g_free(((Property *)property)->name);
}

static gboolean add_property(Reader *reader, const char *type, const char *name, GError **error)
{
    static const char *const types[][5] = {
        {"char", "uchar", "int8", "uint8"},
        {"short", "ushort", "int16", "uint16"},
        {"int", "uint", "int32", "uint32"},
        {"float", "float32"},
        {"double", "float64"},
    };
    static const gsize sizes[] = {1, 2, 4, 4, 8};

    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_strv_contains(types[i], type)) {
            const Property property = {g_strdup(name), sizes[i], i >= 3, -1};

            g_array_append_val(reader->properties, property);
            return TRUE;
        }
    }
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("Its vertices have a property that is no number"));
}

static Format format_named(const char *name)
{
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    Format format = TEXT;

    while (format < UNKNOWN_FORMAT && !g_str_equal(name, names[format]))
        format++;
    return format;
}

/* The words of the next line, or NULL if the header goes on too long. */
static GStrv next_words(Reader *reader, const char *limit)
{
    const char *end = memchr(reader->next, '\n', (gsize)(limit - reader->next));
    g_autofree char *line = end ? g_strndup(reader->next, (gsize)(end - reader->next)) : NULL;

    if (!line)
        return NULL;
    reader->next = end + 1;
    return g_regex_split_simple("\\s+", g_strstrip(line), G_REGEX_RAW, 0);
}

static gboolean read_header(Reader *reader, GError **error)
{
    const gsize length = MIN(reader->end - reader->next, LONGEST_HEADER);
    const char *limit = reader->next + length;
    int elements = 0;

    if (length < strlen("ply") || strncmp(reader->next, "ply", strlen("ply")) != 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("It is no PLY file"));
    for (;;) {
        g_auto(GStrv) words = next_words(reader, limit);

        if (words && g_strcmp0(words[0], "end_header") == 0 && reader->format != UNKNOWN_FORMAT)
            return TRUE;
        if (!words)
            return vs_fail(error, VS_ERROR_BAD_INPUT, _("Its header is damaged"));
        if (g_strv_length(words) < 3)
            continue;
        if (g_str_equal(words[0], "format"))
            reader->format = format_named(words[1]);
        if (g_str_equal(words[0], "element") && elements++ == 0) {
            reader->count = g_ascii_strtoull(words[2], NULL, 10);
            if (!g_str_equal(words[1], "vertex"))
                return vs_fail(error, VS_ERROR_BAD_INPUT,
                               _("It does not begin with its vertices, so it may be compressed"));
        }
        if (g_str_equal(words[0], "property") && elements == 1 &&
            !add_property(reader, words[1], words[2], error))
            return FALSE;
    }
}

static gboolean bind(Reader *reader, int stored_as, int number, GError **error)
{
    g_autofree char *name = name_of(stored_as);

    for (guint i = 0; i < reader->properties->len; i++) {
        Property *property = &g_array_index(reader->properties, Property, i);

        if (property->is_real && g_str_equal(property->name, name)) {
            property->number = number;
            return TRUE;
        }
    }
    return vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("It holds no Gaussians: its vertices lack the float “%s”"), name);
}

static gboolean bind_all(Reader *reader, GError **error)
{
    int harmonics = 0;

    for (guint i = 0; i < reader->properties->len; i++)
        harmonics +=
            g_str_has_prefix(g_array_index(reader->properties, Property, i).name, "f_rest_");
    if (harmonics != 0 && harmonics != 9 && harmonics != 24 && harmonics != 45)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("It has %d values of f_rest, and not 0, 9, 24 or 45"), harmonics);
    for (int number = 0; number < VS_GAUSSIAN_NUMBERS; number++) {
        const int rest = number - VS_GAUSSIAN_NUMBER(harmonics);
        const gboolean is_harmonic = rest >= 0 && number < VS_GAUSSIAN_NUMBER(opacity);
        /* Each channel has fewer in a file of a lower degree. */
        const int lacking = is_harmonic ? VS_SPLAT_HARMONICS - (harmonics / 3) : 0;

        if (is_harmonic && rest % VS_SPLAT_HARMONICS >= harmonics / 3)
            continue;
        if (!bind(reader, number - (lacking * (rest / VS_SPLAT_HARMONICS)), number, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_text(Reader *reader, double *value)
{
    char word[LONGEST_NUMBER] = "";
    gsize length = 0;
    char *end;

    while (reader->next < reader->end && g_ascii_isspace(*reader->next))
        reader->next++;
    while (reader->next < reader->end && !g_ascii_isspace(*reader->next) &&
           length + 1 < sizeof word)
        word[length++] = *reader->next++;
    *value = g_ascii_strtod(word, &end);
    return length > 0 && *end == '\0';
}

static gboolean read_binary(Reader *reader, gsize size, double *value)
{
    union {
        char bytes[sizeof(double)];
        float narrow;
        double wide;
    } stored = {0};

    if ((gsize)(reader->end - reader->next) < size)
        return FALSE;
    for (gsize i = 0; i < size; i++)
        stored.bytes[reader->format == BIG_ENDIAN_BINARY ? size - 1 - i : i] = *reader->next++;
    *value = size == sizeof(double) ? stored.wide : stored.narrow;
    return TRUE;
}

static gboolean read_gaussian(Reader *reader, GArray *gaussians, GError **error)
{
    float numbers[VS_GAUSSIAN_NUMBERS] = {0};

    for (guint i = 0; i < reader->properties->len; i++) {
        const Property *property = &g_array_index(reader->properties, Property, i);
        double value;

        if (!(reader->format == TEXT ? read_text(reader, &value)
                                     : read_binary(reader, property->size, &value)))
            return vs_fail(error, VS_ERROR_BAD_INPUT, _("It is cut short or damaged at vertex %u"),
                           gaussians->len + 1);
        /* Tools that keep opacities as bytes write an infinite logit for 0 and for 255. */
        if (property->number == VS_GAUSSIAN_NUMBER(opacity) && isinf(value))
            value = copysign(20.0, value);
        if (property->number >= 0 && !(fabs(value) <= G_MAXFLOAT))
            return vs_fail(error, VS_ERROR_BAD_INPUT, _("“%1$s” of vertex %2$u is not finite"),
                           property->name, gaussians->len + 1);
        if (property->number >= 0)
            numbers[property->number] = (float)value;
    }
    g_array_append_vals(gaussians, numbers, 1);
    return TRUE;
}

static gboolean read_all(Reader *reader, GArray *gaussians, GError **error)
{
    if (!read_header(reader, error) || !bind_all(reader, error))
        return FALSE;
    if (reader->count == 0 || reader->count > VS_MAX_GAUSSIANS)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("It must hold from 1 to %d Gaussians"),
                       VS_MAX_GAUSSIANS);
    while (gaussians->len < reader->count) {
        if (!read_gaussian(reader, gaussians, error))
            return FALSE;
    }
    return TRUE;
}

GArray *vs_ply_read(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = vs_file_read(path, LARGEST_FILE, error);

    if (!bytes)
        return NULL;

    gsize size = g_bytes_get_size(bytes);
    const char *data = size > 0 ? g_bytes_get_data(bytes, NULL) : "";
    g_autoptr(GArray) properties = g_array_new(FALSE, FALSE, sizeof(Property));
    g_autoptr(GArray) gaussians = vs_gaussians_new(0);
    Reader reader = {data, data + size, UNKNOWN_FORMAT, 0, properties};

    g_array_set_clear_func(properties, clear_property);
    if (read_all(&reader, gaussians, error))
        return g_steal_pointer(&gaussians);
    vs_file_blame(path, error);
    return NULL;
}
