/* Reads Python's pickle format as plain data. Nothing is imported or called: the few names that a
 * state dict uses become values, and any other name refuses the file. */
#pragma once

#include "engine/media/numbers.h"

typedef enum {
    VS_PICKLE_OTHER, /* None, a float, or whatever else weights have no use for */
    VS_PICKLE_INTEGER,
    VS_PICKLE_TEXT,
    VS_PICKLE_LIST,    /* or a tuple */
    VS_PICKLE_DICT,    /* `items` are key, value, key, value... */
    VS_PICKLE_GLOBAL,  /* a name on the allowed list */
    VS_PICKLE_STORAGE, /* `text` is its key, `type` its numbers */
    VS_PICKLE_TENSOR,  /* `items` are storage, offset, shape, strides... as yet unchecked */
} VsPickleKind;

typedef struct {
    VsPickleKind kind;
    gint64 integer;
    char *text; /* valid UTF-8 */
    GPtrArray *items;
    const VsNumberType *type;
} VsPickleValue;

typedef struct {
    const guint8 *next, *end;
    GPtrArray *values; /* owns every value read so far */
} VsPickleReader;

VsPickleReader vs_pickle_reader(GBytes *bytes);
void vs_pickle_reader_clear(VsPickleReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsPickleReader, vs_pickle_reader_clear)

/* The next pickle. Its values may form cycles. */
const VsPickleValue *vs_pickle_read(VsPickleReader *reader, GError **error);
/* The next `size` raw bytes. */
const guint8 *vs_pickle_take(VsPickleReader *reader, guint64 size, GError **error);
/* Item `index` of `value` if it has one of that `kind`, or NULL. */
const VsPickleValue *vs_pickle_item(const VsPickleValue *value, guint index, VsPickleKind kind);
