#include "app/datasets/classes.h"
#include "app/project/project-datasets.h"
#include "engine/train/data.h"

static void clear_snapshot(gpointer data)
{
    VsProjectSnapshot *snapshot = data;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        VsDomainContent *content = &snapshot->domains[domain];

        g_ptr_array_unref(content->frames);
        g_ptr_array_unref(content->classes);
        g_ptr_array_unref(content->problems);
        g_ptr_array_unref(content->datasets);
    }
}

VsProjectSnapshot *vs_project_snapshot_ref(VsProjectSnapshot *snapshot)
{
    return g_atomic_rc_box_acquire(snapshot);
}

void vs_project_snapshot_unref(VsProjectSnapshot *snapshot)
{
    g_atomic_rc_box_release_full(snapshot, clear_snapshot);
}

/* Equal for classes that mean the same. An unnamed class's name is made from its value. */
static char *class_key(const VsClass *class)
{
    g_autofree char *name = g_utf8_casefold(class->name, -1);

    return g_strdup_printf("%d %d %s", class->ignored, class->named, name);
}

/* Fills `content` from its datasets, and returns its classes by key. */
static GHashTable *sum_datasets(VsDomainContent *content)
{
    GHashTable *sums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    content->frames = g_ptr_array_new();
    content->classes = g_ptr_array_new_with_free_func((GDestroyNotify)vs_class_free);
    content->problems = g_ptr_array_new();
    for (guint i = 0; i < content->datasets->len; i++) {
        const VsDataset *dataset = content->datasets->pdata[i];

        g_ptr_array_extend(content->frames, dataset->frames, NULL, NULL);
        g_ptr_array_extend(content->problems, dataset->problems, NULL, NULL);
        content->masks += dataset->masks;
        content->simulated |= dataset->simulated;
        for (guint j = 0; j < dataset->classes->len; j++) {
            const VsClass *class = dataset->classes->pdata[j];
            g_autofree char *key = class_key(class);
            VsClass *sum = g_hash_table_lookup(sums, key);

            if (sum) {
                sum->pixels += class->pixels;
                sum->frames += class->frames;
                continue;
            }
            sum = g_memdup2(class, sizeof *class);
            sum->name = g_strdup(class->name);
            g_ptr_array_add(content->classes, sum);
            g_hash_table_insert(sums, g_steal_pointer(&key), sum);
        }
    }
    for (guint i = 0; i < content->frames->len; i++)
        content->blanks += ((const VsFrame *)content->frames->pdata[i])->blank;
    g_ptr_array_sort_values(content->classes, vs_class_compare);
    vs_classes_set_shares(content->classes);
    return sums;
}

static VsClass *find_sum(GHashTable *sums, const VsClass *class)
{
    g_autofree char *key = class_key(class);

    return g_hash_table_lookup(sums, key);
}

static void hand_down_matches(const VsDomainContent *content, GHashTable *sums)
{
    for (guint i = 0; i < content->datasets->len; i++) {
        const VsDataset *dataset = content->datasets->pdata[i];

        for (guint j = 0; j < dataset->classes->len; j++) {
            VsClass *class = dataset->classes->pdata[j];

            class->shared = find_sum(sums, class)->shared;
        }
    }
}

static void complete(VsProjectSnapshot *snapshot)
{
    VsDomainContent *synthetic = &snapshot->domains[VS_SYNTHETIC];
    VsDomainContent *real = &snapshot->domains[VS_REAL];
    g_autoptr(GHashTable) synthetic_sums = sum_datasets(synthetic);
    g_autoptr(GHashTable) real_sums = sum_datasets(real);

    for (guint i = 0; i < synthetic->classes->len; i++) {
        VsClass *class = synthetic->classes->pdata[i];
        VsClass *match = find_sum(real_sums, class);

        if (match && !class->ignored && snapshot->shared_classes < VS_MAX_SHARED_CLASSES)
            class->shared = match->shared = snapshot->shared_classes++;
    }
    hand_down_matches(synthetic, synthetic_sums);
    hand_down_matches(real, real_sums);
}

VsProjectSnapshot *vs_project_snapshot(VsProject *project, GError **error)
{
    g_autoptr(VsDatabase) database =
        vs_database_begin(vs_project_folder(project), VS_DATABASE_READ, error);

    if (!database)
        return NULL;

    g_autoptr(VsProjectSnapshot) snapshot = g_atomic_rc_box_new0(VsProjectSnapshot);

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        snapshot->domains[domain].datasets = vs_datasets_load(database, domain);
    complete(snapshot);
    return vs_database_commit(database, error) ? g_steal_pointer(&snapshot) : NULL;
}
