#include "engine/media/numbers.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static float from_bf16(guint16 bits)
{
    guint32 wide = (guint32)bits << 16;
    float number;

    memcpy(&number, &wide, sizeof number);
    return number;
}

static float from_f16(guint16 bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float magnitude;

    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = ldexpf((float)fraction, -24);
    else
        magnitude = ldexpf((float)(fraction + 1024), exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

#define CONVERTER(name, Type, to_float)                                                            \
    static void name(const guint8 *numbers, gsize stride, gsize count, float *floats)              \
    {                                                                                              \
        for (gsize i = 0; i < count; i++) {                                                        \
            Type number;                                                                           \
            memcpy(&number, numbers + i * stride * sizeof number, sizeof number);                  \
            floats[i] = to_float(number);                                                          \
        }                                                                                          \
    }

CONVERTER(convert_f64, double, (float))
CONVERTER(convert_f32, float, (float))
CONVERTER(convert_f16, guint16, from_f16)
CONVERTER(convert_bf16, guint16, from_bf16)
CONVERTER(convert_i64, gint64, (float))
CONVERTER(convert_i32, gint32, (float))
CONVERTER(convert_i16, gint16, (float))
CONVERTER(convert_i8, gint8, (float))
CONVERTER(convert_u64, guint64, (float))
CONVERTER(convert_u32, guint32, (float))
CONVERTER(convert_u16, guint16, (float))
CONVERTER(convert_u8, guint8, (float))

static const VsNumberType types[] = {
    {"F64", "DoubleStorage", 8, convert_f64},
    {"F32", "FloatStorage", 4, convert_f32},
    {"F16", "HalfStorage", 2, convert_f16},
    {"BF16", "BFloat16Storage", 2, convert_bf16},
    {"I64", "LongStorage", 8, convert_i64},
    {"I32", "IntStorage", 4, convert_i32},
    {"I16", "ShortStorage", 2, convert_i16},
    {"I8", "CharStorage", 1, convert_i8},
    {"U64", NULL, 8, convert_u64},
    {"U32", NULL, 4, convert_u32},
    {"U16", NULL, 2, convert_u16},
    {"U8", "ByteStorage", 1, convert_u8},
    {"BOOL", "BoolStorage", 1, convert_u8},
};

const VsNumberType *vs_number_type_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_equal(name, types[i].safetensors_name) ||
            g_strcmp0(name, types[i].storage_name) == 0)
            return &types[i];
    return NULL;
}
