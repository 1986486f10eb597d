#include "app/project/numbering.h"

#include "app/datasets/classes.h"
#include "app/project/project-classes.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

#define UNNUMBERED G_MAXUINT32

enum { CUSTOMARY_VOID = 255 };

static gboolean is_all_color(const VsProjectSnapshot *snapshot, gboolean with_real)
{
    guint colored = 0, others = 0;

    for (VsDomainKind domain = 0; domain <= (with_real ? VS_REAL : VS_SYNTHETIC); domain++) {
        for (guint i = 0; i < snapshot->domains[domain].datasets->len; i++) {
            const VsDataset *dataset = snapshot->domains[domain].datasets->pdata[i];

            colored += dataset->masks && dataset->color_masks;
            others += dataset->masks && !dataset->color_masks;
        }
    }
    return colored > 0 && others == 0;
}

static gboolean can_keep_value(const VsNumbering *numbering, const VsDomainClass *source)
{
    for (guint i = 0; i < source->members->len; i++) {
        const VsClassMember *member = vs_class_member(source, i);

        if (member->class->value == source->class.value &&
            member->dataset->color_masks == numbering->color_masks)
            return TRUE;
    }
    return source->class.value == 0;
}

/* `taken` has the classes by their numbers. */
static VsClass *open_class(VsNumbering *numbering, GHashTable *taken, const VsDomainClass *source,
                           const char *name)
{
    gpointer value = GUINT_TO_POINTER(source->class.value);
    VsClass *owner = g_hash_table_lookup(taken, value);

    if (owner && owner->ignored && source->class.ignored)
        return owner;

    VsClass *class = g_memdup2(&source->class, sizeof *class);

    class->name = g_strdup(name);
    class->pixels = class->frames = 0;
    if (owner || !can_keep_value(numbering, source))
        class->value = UNNUMBERED;
    else
        g_hash_table_insert(taken, value, class);
    g_ptr_array_add(numbering->classes, class);
    return class;
}

static void add_source(VsNumbering *numbering, VsClass *class, const VsDomainClass *source)
{
    class->pixels += source->class.pixels;
    class->frames += source->class.frames;
    class->named |= source->class.named;
    for (guint i = 0; i < source->members->len; i++)
        g_hash_table_insert(numbering->numbered, vs_class_member(source, i)->class, class);
}

static void add_match(VsNumbering *numbering, GHashTable *taken, const VsClassMatch *match)
{
    VsClass *class = NULL;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        for (guint i = 0; i < match->in[domain]->len; i++) {
            const VsDomainClass *source = match->in[domain]->pdata[i];

            class = class ? class : open_class(numbering, taken, source, match->name);
            add_source(numbering, class, source);
        }
    }
}

static void number_the_rest(VsNumbering *numbering, GHashTable *taken)
{
    guint32 next = 1;

    for (guint i = 0; i < numbering->classes->len; i++) {
        VsClass *class = numbering->classes->pdata[i];

        if (class->value != UNNUMBERED)
            continue;
        while (next == CUSTOMARY_VOID || g_hash_table_contains(taken, GUINT_TO_POINTER(next)))
            next++;
        class->value = next++;
    }
}

VsNumbering *vs_numbering_new(const VsProjectSnapshot *snapshot, gboolean with_real)
{
    const GPtrArray *synthetic = snapshot->domains[VS_SYNTHETIC].classes;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    VsNumbering *numbering = g_new(VsNumbering, 1);

    numbering->classes = g_ptr_array_new_with_free_func((GDestroyNotify)vs_class_free);
    numbering->color_masks = is_all_color(snapshot, with_real);
    numbering->numbered = g_hash_table_new(NULL, NULL);
    for (guint i = 0; with_real && i < snapshot->matches->len; i++)
        add_match(numbering, taken, snapshot->matches->pdata[i]);
    for (guint i = 0; !with_real && i < synthetic->len; i++) {
        const VsDomainClass *source = synthetic->pdata[i];

        add_source(numbering, open_class(numbering, taken, source, source->class.name), source);
    }
    number_the_rest(numbering, taken);
    g_ptr_array_sort_values(numbering->classes, vs_class_compare);
    vs_classes_set_shares(numbering->classes);
    return numbering;
}

void vs_numbering_free(VsNumbering *numbering)
{
    g_ptr_array_unref(numbering->classes);
    g_hash_table_unref(numbering->numbered);
    g_free(numbering);
}

const VsClass *vs_numbering_class(const VsNumbering *numbering, const VsDataset *dataset,
                                  guint32 value)
{
    return g_hash_table_lookup(numbering->numbered, vs_dataset_class(dataset, value));
}

static gboolean keeps_values(const VsNumbering *numbering, const VsDataset *dataset)
{
    for (guint i = 0; i < dataset->classes->len; i++) {
        guint32 value = ((const VsClass *)dataset->classes->pdata[i])->value;
        const VsClass *class = vs_numbering_class(numbering, dataset, value);

        if (!class || class->value != value)
            return FALSE;
    }
    return dataset->color_masks == numbering->color_masks;
}

VsMask *vs_numbering_read_mask(const VsNumbering *numbering, const VsFrame *frame,
                               VsMaskFormat *format, GError **error)
{
    g_autoptr(VsMask) mask = vs_frame_read_mask(frame, format, error);
    gsize area = mask ? (gsize)mask->width * mask->height : 0;

    for (gsize start = 0, end = 0; start < area; start = end) {
        guint32 *values = mask->values, value = values[start];
        const VsClass *class = vs_numbering_class(numbering, frame->dataset, value);

        if (!class) {
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("The mask has gained the value %u. Add its folder again"), value);
            vs_file_blame(frame->mask_path, error);
            return NULL;
        }
        while (end < area && values[end] == value)
            end++;
        for (gsize i = start; class->value != value && i < end; i++)
            values[i] = class->value;
    }
    if (mask && format && !keeps_values(numbering, frame->dataset))
        *format = (VsMaskFormat){.kind = numbering->color_masks ? VS_MASK_COLOR : VS_MASK_GREY};
    return g_steal_pointer(&mask);
}
