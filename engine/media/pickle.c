#include "engine/media/pickle.h"

#include "engine/base/error.h"
#include "engine/media/weight-formats.h"

#include <glib/gi18n-lib.h>

/* A tensor takes about thirty instructions. */
enum { MAX_INSTRUCTIONS = 4 << 20 };

/* What calling a global stands for. */
typedef enum { MAKES_OTHER, MAKES_DICT, MAKES_TENSOR, MAKES_PARAMETER } Meaning;

static const struct {
    const char *name;
    Meaning meaning;
} allowed_globals[] = {
    {"collections.OrderedDict", MAKES_DICT},
    {"torch._utils._rebuild_tensor", MAKES_TENSOR},
    {"torch._utils._rebuild_tensor_v2", MAKES_TENSOR},
    {"torch._utils._rebuild_parameter", MAKES_PARAMETER},
    /* Training scripts save their options, scores and schedules beside the weights. */
    {"argparse.Namespace", MAKES_OTHER},
    {"collections.Counter", MAKES_OTHER},
    {"numpy.dtype", MAKES_OTHER},
    {"numpy.core.multiarray.scalar", MAKES_OTHER},
    {"numpy._core.multiarray.scalar", MAKES_OTHER},
    {"_codecs.encode", MAKES_OTHER},
    {"torch.Size", MAKES_OTHER},
    {"torch.device", MAKES_OTHER},
};

typedef struct {
    VsPickleReader *reader;
    GPtrArray *stack;
    GArray *marks; /* heights of the stack */
    GHashTable *memo;
    GError **error;
} Machine;

static void value_free(gpointer data)
{
    VsPickleValue *value = data;

    g_clear_pointer(&value->items, g_ptr_array_unref);
    g_free(value->text);
    g_free(value);
}

VsPickleReader vs_pickle_reader(GBytes *bytes)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);

    return (VsPickleReader){data, size ? data + size : data,
                            g_ptr_array_new_with_free_func(value_free)};
}

void vs_pickle_reader_clear(VsPickleReader *reader)
{
    g_clear_pointer(&reader->values, g_ptr_array_unref);
}

const guint8 *vs_pickle_take(VsPickleReader *reader, guint64 size, GError **error)
{
    if (size > (guint64)(reader->end - reader->next)) {
        vs_weights_damaged(error, _("it is cut short"));
        return NULL;
    }
    reader->next += size;
    return reader->next - size;
}

const VsPickleValue *vs_pickle_item(const VsPickleValue *value, guint index, VsPickleKind kind)
{
    if (!value || !value->items || index >= value->items->len)
        return NULL;

    const VsPickleValue *item = value->items->pdata[index];

    return item->kind == kind ? item : NULL;
}

static gboolean malformed(Machine *machine)
{
    vs_weights_damaged(machine->error, _("its list of tensors cannot be read"));
    return FALSE;
}

static VsPickleValue *push_new(Machine *machine, VsPickleKind kind)
{
    VsPickleValue *value = g_new0(VsPickleValue, 1);

    value->kind = kind;
    if (kind == VS_PICKLE_LIST || kind == VS_PICKLE_DICT)
        value->items = g_ptr_array_new();
    g_ptr_array_add(machine->reader->values, value);
    g_ptr_array_add(machine->stack, value);
    return value;
}

/* These two give NULL if the stack is empty. */
static VsPickleValue *top(Machine *machine)
{
    return machine->stack->len ? machine->stack->pdata[machine->stack->len - 1] : NULL;
}

static VsPickleValue *pop(Machine *machine)
{
    return top(machine) ? g_ptr_array_steal_index(machine->stack, machine->stack->len - 1) : NULL;
}

/* How many values lie above the last mark, which it removes. Negative if there is none. */
static int pop_mark(Machine *machine)
{
    GArray *marks = machine->marks;

    if (marks->len == 0)
        return -1;

    guint height = g_array_index(marks, guint, marks->len - 1);

    g_array_set_size(marks, marks->len - 1);
    return (int)machine->stack->len - (int)height;
}

static gboolean take_unsigned(Machine *machine, gsize size, guint64 *number)
{
    const guint8 *bytes = vs_pickle_take(machine->reader, size, machine->error);

    *number = 0;
    if (bytes)
        memcpy(number, bytes, MIN(size, sizeof *number));
    return bytes != NULL;
}

static gboolean push_integer(Machine *machine, gsize size, gboolean is_signed)
{
    guint64 bits;

    if (!take_unsigned(machine, size, &bits))
        return FALSE;
    if (is_signed && size > 0 && size < 8 && bits >> (8 * size - 1))
        bits |= G_MAXUINT64 << 8 * size;
    push_new(machine, size <= 8 ? VS_PICKLE_INTEGER : VS_PICKLE_OTHER)->integer = (gint64)bits;
    return TRUE;
}

static gboolean push_text(Machine *machine, gsize length_size)
{
    guint64 length;

    if (!take_unsigned(machine, length_size, &length))
        return FALSE;

    const char *text = (const char *)vs_pickle_take(machine->reader, length, machine->error);

    if (text)
        push_new(machine, VS_PICKLE_TEXT)->text = g_utf8_make_valid(text, (gssize)length);
    return text != NULL;
}

static gboolean push_line(Machine *machine)
{
    VsPickleReader *reader = machine->reader;
    const guint8 *end = memchr(reader->next, '\n', reader->end - reader->next);

    if (!end)
        return malformed(machine);
    push_new(machine, VS_PICKLE_TEXT)->text =
        g_utf8_make_valid((const char *)reader->next, end - reader->next);
    reader->next = end + 1;
    return TRUE;
}

/* Moves the top `count` values into the container under them. */
static gboolean add_items(Machine *machine, int count, VsPickleKind kind)
{
    GPtrArray *stack = machine->stack;

    if (count < 0 || (guint)count >= stack->len || (kind == VS_PICKLE_DICT && count % 2))
        return malformed(machine);

    guint first = stack->len - count;
    VsPickleValue *container = stack->pdata[first - 1];

    if (container->kind != kind && container->kind != VS_PICKLE_OTHER)
        return malformed(machine);
    for (guint i = first; container->kind == kind && i < stack->len; i++)
        g_ptr_array_add(container->items, stack->pdata[i]);
    g_ptr_array_set_size(stack, (int)first);
    return TRUE;
}

static gboolean make_tuple(Machine *machine, int count)
{
    if (count < 0 || (guint)count > machine->stack->len)
        return malformed(machine);
    push_new(machine, VS_PICKLE_LIST);

    VsPickleValue *tuple = pop(machine);

    g_ptr_array_insert(machine->stack, (int)machine->stack->len - count, tuple);
    return add_items(machine, count, VS_PICKLE_LIST);
}

static gboolean find_global(Machine *machine)
{
    const VsPickleValue *name = pop(machine), *module = pop(machine);

    if (!module || module->kind != VS_PICKLE_TEXT || name->kind != VS_PICKLE_TEXT)
        return malformed(machine);

    g_autofree char *full = g_strdup_printf("%.100s.%.100s", module->text, name->text);
    VsPickleValue *global = push_new(machine, VS_PICKLE_GLOBAL);

    if (g_str_equal(module->text, "torch") || g_str_equal(module->text, "torch.cuda"))
        global->type = vs_number_type_find(name->text);
    if (global->type)
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(allowed_globals); i++) {
        if (g_str_equal(full, allowed_globals[i].name)) {
            global->integer = allowed_globals[i].meaning;
            return TRUE;
        }
    }

    g_autofree char *shown = g_strescape(full, NULL);

    return vs_fail(machine->error, VS_ERROR_BAD_INPUT,
                   _("Loading this file would run Python code (%s), which is never done. Save the "
                     "network’s state_dict() alone"),
                   shown);
}

/* Python 2 passes an ordered dict its content as a list of pairs, which is used up here. */
static gboolean make_dict(Machine *machine, const VsPickleValue *pairs)
{
    VsPickleValue *dict = push_new(machine, VS_PICKLE_DICT);

    for (guint i = 0; pairs && i < pairs->items->len; i++) {
        const VsPickleValue *pair = vs_pickle_item(pairs, i, VS_PICKLE_LIST);

        if (!pair || pair->items->len != 2)
            return malformed(machine);
        g_ptr_array_extend(dict->items, pair->items, NULL, NULL);
    }
    if (pairs)
        g_ptr_array_set_size(pairs->items, 0);
    return TRUE;
}

/* Stands in for a call. */
static gboolean reduce(Machine *machine)
{
    const VsPickleValue *arguments = pop(machine), *global = pop(machine);

    if (!global || global->kind != VS_PICKLE_GLOBAL || arguments->kind != VS_PICKLE_LIST)
        return malformed(machine);
    switch (global->integer) {
    case MAKES_DICT:
        return make_dict(machine, vs_pickle_item(arguments, 0, VS_PICKLE_LIST));
    case MAKES_TENSOR:
        push_new(machine, VS_PICKLE_TENSOR)->items = g_ptr_array_ref(arguments->items);
        return TRUE;
    case MAKES_PARAMETER:
        if (!vs_pickle_item(arguments, 0, VS_PICKLE_TENSOR))
            return malformed(machine);
        g_ptr_array_add(machine->stack, arguments->items->pdata[0]);
        return TRUE;
    default:
        push_new(machine, VS_PICKLE_OTHER);
        return TRUE;
    }
}

/* The id is ("storage", type, key, device, count). Before PyTorch 0.4 a sixth item could make it a
 * view of another storage: (key, offset, count). */
static gboolean find_storage(Machine *machine)
{
    const VsPickleValue *id = pop(machine);
    const VsPickleValue *type = vs_pickle_item(id, 1, VS_PICKLE_GLOBAL);
    const VsPickleValue *key = vs_pickle_item(id, 2, VS_PICKLE_TEXT);

    if (!type || !type->type || !key || strlen(key->text) > 100 ||
        vs_pickle_item(id, 5, VS_PICKLE_LIST))
        return malformed(machine);

    VsPickleValue *storage = push_new(machine, VS_PICKLE_STORAGE);

    storage->type = type->type;
    storage->text = g_strdup(key->text);
    return TRUE;
}

/* With an `index_size` of 0, the index is the next free one. */
static gboolean remember(Machine *machine, gsize index_size)
{
    guint64 index = g_hash_table_size(machine->memo);

    if (index_size && !take_unsigned(machine, index_size, &index))
        return FALSE;
    g_hash_table_insert(machine->memo, GSIZE_TO_POINTER(index), top(machine));
    return TRUE;
}

static gboolean recall(Machine *machine, gsize index_size)
{
    guint64 index;

    if (!take_unsigned(machine, index_size, &index))
        return FALSE;

    VsPickleValue *value = g_hash_table_lookup(machine->memo, GSIZE_TO_POINTER(index));

    if (!value)
        return malformed(machine);
    g_ptr_array_add(machine->stack, value);
    return TRUE;
}

/* The comments are the names in Python's pickletools. */
static gboolean execute(Machine *machine, guint8 code)
{
    guint64 number;

    switch (code) {
    case 0x80: /* PROTO */
        return take_unsigned(machine, 1, &number);
    case 0x95: /* FRAME */
        return take_unsigned(machine, 8, &number);
    case '(': /* MARK */
        g_array_append_val(machine->marks, machine->stack->len);
        return TRUE;
    case 'N':  /* NONE */
    case 0x88: /* NEWTRUE */
    case 0x89: /* NEWFALSE */
    case 'G':  /* BINFLOAT */
        push_new(machine, VS_PICKLE_OTHER);
        return take_unsigned(machine, code == 'G' ? 8 : 0, &number);
    case 'K': /* BININT1 */
        return push_integer(machine, 1, FALSE);
    case 'M': /* BININT2 */
        return push_integer(machine, 2, FALSE);
    case 'J': /* BININT */
        return push_integer(machine, 4, TRUE);
    case 0x8a: /* LONG1 */
        return take_unsigned(machine, 1, &number) && push_integer(machine, number, TRUE);
    case 'U':  /* SHORT_BINSTRING */
    case 'C':  /* SHORT_BINBYTES */
    case 0x8c: /* SHORT_BINUNICODE */
        return push_text(machine, 1);
    case 'T': /* BINSTRING */
    case 'B': /* BINBYTES */
    case 'X': /* BINUNICODE */
        return push_text(machine, 4);
    case ']': /* EMPTY_LIST */
    case ')': /* EMPTY_TUPLE */
        return make_tuple(machine, 0);
    case 0x85: /* TUPLE1 */
    case 0x86: /* TUPLE2 */
    case 0x87: /* TUPLE3 */
        return make_tuple(machine, code - 0x84);
    case 't': /* TUPLE */
        return make_tuple(machine, pop_mark(machine));
    case '}': /* EMPTY_DICT */
        return make_dict(machine, NULL);
    case 'a': /* APPEND */
        return add_items(machine, 1, VS_PICKLE_LIST);
    case 'e': /* APPENDS */
        return add_items(machine, pop_mark(machine), VS_PICKLE_LIST);
    case 's': /* SETITEM */
        return add_items(machine, 2, VS_PICKLE_DICT);
    case 'u': /* SETITEMS */
        return add_items(machine, pop_mark(machine), VS_PICKLE_DICT);
    case 'q': /* BINPUT */
        return remember(machine, 1);
    case 'r': /* LONG_BINPUT */
        return remember(machine, 4);
    case 0x94: /* MEMOIZE */
        return remember(machine, 0);
    case 'h': /* BINGET */
        return recall(machine, 1);
    case 'j': /* LONG_BINGET */
        return recall(machine, 4);
    case 'c': /* GLOBAL */
        for (int line = 0; line < 2; line++)
            if (!push_line(machine))
                return FALSE;
        return find_global(machine);
    case 0x93: /* STACK_GLOBAL */
        return find_global(machine);
    case 'R':  /* REDUCE */
    case 0x81: /* NEWOBJ */
        return reduce(machine);
    case 'b': /* BUILD, which would set attributes */
        return pop(machine) || malformed(machine);
    case 'Q': /* BINPERSID */
        return find_storage(machine);
    default:
        return malformed(machine);
    }
}

const VsPickleValue *vs_pickle_read(VsPickleReader *reader, GError **error)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
    Machine machine = {reader, stack, marks, memo, error};

    for (int count = 0; count < MAX_INSTRUCTIONS; count++) {
        const guint8 *code = vs_pickle_take(reader, 1, error);

        if (code && *code == '.' && stack->len == 1) /* STOP */
            return top(&machine);
        if (!code || !execute(&machine, *code))
            return NULL;
    }
    malformed(&machine);
    return NULL;
}
