#include "app/evaluate/cases.h"

#include <glib/gi18n-lib.h>

enum { ANY = -1 };

/* A severity of 0 is no corruption. Without a type, it is a frame's highest. */
typedef struct {
    int type, severity;
    const VsDataset *dataset;
} Rule;

static int severity_of(const VsCase *one, int type)
{
    const VsCorruptions *list = one->corrupted ? &one->corrupted->corruptions : NULL;
    int highest = 0;

    for (guint i = 0; list && i < list->count; i++)
        if (type == ANY || (int)list->steps[i].type == type)
            highest = MAX(highest, list->steps[i].severity);
    return highest;
}

static gboolean obeys(const VsCase *one, Rule rule)
{
    const int severity = severity_of(one, rule.type);

    if (rule.dataset)
        return one->frame->dataset == rule.dataset;
    return rule.severity == ANY ? severity > 0 : severity == rule.severity;
}

static guint count_obeying(const VsCases *cases, Rule rule)
{
    guint count = 0;

    for (guint i = 0; i < cases->count; i++)
        count += obeys(&cases->list[i], rule);
    return count;
}

static void add(VsCases *cases, VsSlicing slicing, Rule rule, const char *subject,
                const char *title)
{
    const guint count = count_obeying(cases, rule);

    if (count == 0)
        return;

    VsSlice *slice = g_new(VsSlice, 1);

    *slice = (VsSlice){
        slicing, g_strdup(subject), g_strdup(title), rule.dataset, g_new(gboolean, cases->count),
        count};
    for (guint i = 0; i < cases->count; i++)
        slice->holds[i] = obeys(&cases->list[i], rule);
    g_ptr_array_add(cases->slices, slice);
}

static void slice_by_corruptions(VsCases *cases)
{
    add(cases, VS_BY_CORRUPTION, (Rule){.type = ANY}, "none", _("Not corrupted"));
    add(cases, VS_BY_SEVERITY, (Rule){.type = ANY}, "0", _("Not corrupted"));
    for (int severity = 1; severity <= VS_SEVERITY_MAX; severity++) {
        g_autofree char *subject = g_strdup_printf("%d", severity);
        g_autofree char *title = g_strdup_printf(_("Severity %d"), severity);

        add(cases, VS_BY_SEVERITY, (Rule){ANY, severity, NULL}, subject, title);
    }
    for (int type = 0; type < VS_CORRUPTION_TYPE_COUNT; type++) {
        add(cases, VS_BY_CORRUPTION, (Rule){type, ANY, NULL}, vs_corruption_name(type),
            vs_corruption_title(type));
        for (int severity = 1; severity <= VS_SEVERITY_MAX; severity++) {
            g_autofree char *subject = g_strdup_printf("%s %d", vs_corruption_name(type), severity);
            g_autofree char *title = g_strdup_printf("%s %d", vs_corruption_title(type), severity);

            add(cases, VS_BY_BOTH, (Rule){type, severity, NULL}, subject, title);
        }
    }
}

void vs_cases_slice(VsCases *cases, const VsProjectSnapshot *snapshot, GHashTable *learnt)
{
    const GPtrArray *datasets = snapshot->domains[VS_REAL].datasets;

    if (count_obeying(cases, (Rule){ANY, ANY, NULL}) > 0)
        slice_by_corruptions(cases);
    for (guint i = 0; i < datasets->len; i++) {
        const gboolean unseen = !g_hash_table_contains(learnt, datasets->pdata[i]);
        g_autofree char *subject = g_strdup_printf("%u", i + 1);
        g_autofree char *title =
            g_strdup_printf(unseen ? _("Dataset %u, never trained on") : _("Dataset %u"), i + 1);

        add(cases, VS_BY_DATASET, (Rule){ANY, ANY, datasets->pdata[i]}, subject, title);
    }
}
