#include "app/project/numbering.h"

#include "app/datasets/classes.h"
#include "app/project/project-classes.h"

#define UNNUMBERED G_MAXUINT32

enum { CUSTOMARY_VOID = 255, WHITE = 0xffffff };

static gboolean is_all_color(const VsProjectSnapshot *snapshot, VsDomainKind asked)
{
    guint colored = 0, others = 0;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        for (guint i = 0;
             vs_domain_includes(asked, domain) && i < snapshot->domains[domain].datasets->len;
             i++) {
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
    return vs_numbering_of_domain(snapshot, with_real ? VS_ANY_DOMAIN : VS_SYNTHETIC);
}

VsNumbering *vs_numbering_of_domain(const VsProjectSnapshot *snapshot, VsDomainKind domain)
{
    const GPtrArray *own = domain == VS_ANY_DOMAIN ? NULL : snapshot->domains[domain].classes;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    VsNumbering *numbering = g_new0(VsNumbering, 1);

    numbering->snapshot = snapshot;
    numbering->classes = g_ptr_array_new_with_free_func((GDestroyNotify)vs_class_free);
    numbering->color_masks = is_all_color(snapshot, domain);
    numbering->numbered = g_hash_table_new(NULL, NULL);
    for (guint i = 0; !own && i < snapshot->matches->len; i++)
        add_match(numbering, taken, snapshot->matches->pdata[i]);
    for (guint i = 0; own && i < own->len; i++) {
        const VsDomainClass *source = own->pdata[i];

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
    g_clear_pointer(&numbering->edits, g_hash_table_unref);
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

static const VsClass *class_of_value(const VsNumbering *numbering, guint32 value)
{
    return vs_dataset_class(&(VsDataset){.classes = numbering->classes}, value);
}

/* At the first free number from `model`'s on: downwards for an ignored class. */
static const VsClass *add_late(VsNumbering *numbering, VsClass model)
{
    VsClass *class = g_memdup2(&model, sizeof model);

    while (model.ignored && class->value > 0 && class_of_value(numbering, class->value))
        class->value--;
    while (class_of_value(numbering, class->value) ||
           (!model.ignored && class->value == CUSTOMARY_VOID))
        class->value = (class->value + 1) & WHITE;
    class->name = g_strdup(model.name);
    class->color = numbering->color_masks && model.ignored ? class->value : class->color;
    class->pixels = class->frames = 0;
    class->share = 0;
    g_ptr_array_add(numbering->classes, class);
    g_ptr_array_sort_values(numbering->classes, vs_class_compare);
    return class;
}

const VsClass *vs_numbering_claim_ignored(VsNumbering *numbering, const char *name)
{
    const VsClass model = {.value = numbering->color_masks ? WHITE : CUSTOMARY_VOID,
                           .name = (char *)name,
                           .named = TRUE,
                           .ignored = TRUE,
                           .color = WHITE,
                           .shared = -1};
    const VsClass *customary = class_of_value(numbering, model.value);

    if (!numbering->ignored)
        numbering->ignored =
            customary && customary->ignored ? customary : add_late(numbering, model);
    return numbering->ignored;
}

/* A real class stands for the synthetic one that it is matched to. */
static const VsClass *find_partner(const VsNumbering *numbering, const VsClass *class)
{
    const GPtrArray *classes = numbering->snapshot->domains[VS_REAL].classes;

    for (guint i = 0; i < classes->len; i++) {
        const VsDomainClass *real = classes->pdata[i];
        const GPtrArray *partners = real->match->in[VS_SYNTHETIC];

        for (guint j = 0; partners->len > 0 && j < real->members->len; j++)
            if (vs_class_member(real, j)->class == class)
                return g_hash_table_lookup(numbering->numbered,
                                           vs_class_member(partners->pdata[0], 0)->class);
    }
    return NULL;
}

static const VsClass *class_of_ink(const VsNumbering *numbering, const VsInk *ink)
{
    const VsClass *class = g_hash_table_lookup(numbering->numbered, ink->class);
    const VsClass *shown = vs_ink_class(ink);

    if (class || !shown)
        return class ? class : numbering->ignored;
    class = find_partner(numbering, shown);
    for (guint i = 0; !class && i < numbering->classes->len; i++) {
        const VsClass *other = numbering->classes->pdata[i];

        class = !other->ignored && vs_class_names_equal(other->name, shown->name) ? other : NULL;
    }
    return class;
}

void vs_numbering_claim_edit(VsNumbering *numbering, const VsAnnotation *edit)
{
    gboolean unlabelled = edit && vs_annotation_count_unlabelled(edit) > 0;

    for (guint i = VS_INK_IGNORED + 1; edit && i < edit->inks->len; i++) {
        const VsInk *ink = &g_array_index(edit->inks, VsInk, i);

        if (!class_of_ink(numbering, ink) && vs_ink_class(ink)) {
            VsClass model = *vs_ink_class(ink);

            if (ink->by_color != numbering->color_masks)
                model.value = numbering->color_masks ? model.color : 1;
            add_late(numbering, model);
        }
        unlabelled |= !class_of_ink(numbering, ink);
    }
    if (unlabelled)
        vs_numbering_claim_ignored(numbering, "ignored");
}

static void fit_format(const VsNumbering *numbering, const VsFrame *frame, VsMaskFormat *format)
{
    if (!keeps_values(numbering, frame->dataset))
        *format = (VsMaskFormat){.kind = numbering->color_masks ? VS_MASK_COLOR : VS_MASK_GREY};
}

static void make_room(VsMaskFormat *format, const VsClass *class)
{
    if (format->kind == VS_MASK_PALETTE && class->value >= G_N_ELEMENTS(format->palette))
        *format = (VsMaskFormat){.kind = VS_MASK_GREY};
    while (format->kind == VS_MASK_PALETTE && format->palette_size <= (int)class->value)
        format->palette[format->palette_size++] = class->color;
}

static VsMask *read_edit(const VsNumbering *numbering, const VsAnnotation *edit,
                         VsMaskFormat *format, GError **error)
{
    guint32 *values = g_new(guint32, edit->inks->len);

    if (format) {
        vs_frame_find_format(edit->frame, format);
        fit_format(numbering, edit->frame, format);
    }
    for (guint i = 0; i < edit->inks->len; i++) {
        const VsClass *class = class_of_ink(numbering, &g_array_index(edit->inks, VsInk, i));

        values[i] = class ? class->value : VS_UNLABELLED;
        if (class && format)
            make_room(format, class);
    }

    VsMask *mask = vs_annotation_read(edit, values, error);

    g_free(values);
    return mask;
}

static VsMask *read_source(const VsNumbering *numbering, const VsFrame *frame, VsMaskFormat *format,
                           GError **error)
{
    g_autoptr(VsMask) mask = vs_frame_read_source_mask(frame, format, error);
    gsize area = mask ? (gsize)mask->width * mask->height : 0;

    for (gsize start = 0, end = 0; start < area; start = end) {
        guint32 *values = mask->values, value = values[start];
        const VsClass *class = vs_numbering_class(numbering, frame->dataset, value);

        if (!class) {
            vs_fail_as_new_value(frame, value, error);
            return NULL;
        }
        while (end < area && values[end] == value)
            end++;
        for (gsize i = start; class->value != value && i < end; i++)
            values[i] = class->value;
    }
    if (mask && format)
        fit_format(numbering, frame, format);
    return g_steal_pointer(&mask);
}

const VsAnnotation *vs_numbering_edit(const VsNumbering *numbering, const VsFrame *frame)
{
    const VsAnnotation *edit =
        numbering->edits ? g_hash_table_lookup(numbering->edits, frame) : NULL;

    return edit ? edit : vs_frame_edit(frame, 0);
}

VsMask *vs_numbering_read_edited(const VsNumbering *numbering, const VsFrame *frame, gint64 kept,
                                 VsMaskFormat *format, GError **error)
{
    const VsAnnotation *edit = vs_frame_edit(frame, kept);

    return edit ? read_edit(numbering, edit, format, error)
                : read_source(numbering, frame, format, error);
}

VsMask *vs_numbering_read_mask(const VsNumbering *numbering, const VsFrame *frame,
                               VsMaskFormat *format, GError **error)
{
    return vs_numbering_read_edited(numbering, frame, vs_numbering_kept(numbering, frame), format,
                                    error);
}

gint64 vs_numbering_kept(const VsNumbering *numbering, const VsFrame *frame)
{
    const VsAnnotation *edit = vs_numbering_edit(numbering, frame);

    return edit ? edit->kept : 0;
}
