#include "app/project/project-intake.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/project/intake-splits.h"
#include "app/project/project-classes.h"
#include "app/project/project-datasets.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

const VsDataset *vs_datasets_find(const GPtrArray *datasets, const char *folder)
{
    g_autofree char *wanted = vs_path_real(folder);

    for (guint i = 0; i < datasets->len; i++) {
        const VsDataset *dataset = datasets->pdata[i];
        g_autofree char *real = vs_path_real(dataset->folder);

        if (g_str_equal(real, wanted))
            return dataset;
    }
    return NULL;
}

/* As vs_path_absolute(), but asks the disk only once for each folder. */
static char *absolute_file(const char *path, GHashTable *folders)
{
    g_autofree char *folder = g_path_get_dirname(path);
    char *real = g_hash_table_lookup(folders, folder);

    if (!real) {
        real = vs_path_real(folder);
        g_hash_table_insert(folders, g_steal_pointer(&folder), real);
    }
    return g_strconcat(real, "/", vs_path_name(path), NULL);
}

/* For each frame of `dataset`, the one in `stored` that has the same file, however the folders
 * above it are spelt, or NULL. */
static GPtrArray *find_twins(const VsDataset *dataset, const GPtrArray *stored)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *twins = g_ptr_array_new();

    for (guint i = 0; i < stored->len; i++) {
        const VsDataset *other = stored->pdata[i];

        for (guint j = 0; j < other->frames->len; j++) {
            VsFrame *frame = other->frames->pdata[j];

            g_hash_table_insert(files, absolute_file(frame->image_path, folders), frame);
        }
    }
    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];
        g_autofree char *file = absolute_file(frame->image_path, folders);

        g_ptr_array_add(twins, g_hash_table_lookup(files, file));
    }
    return twins;
}

static guint count_twins_in(const GPtrArray *twins, const VsDataset *dataset)
{
    guint count = 0;

    for (guint i = 0; i < twins->len; i++)
        count += twins->pdata[i] && ((const VsFrame *)twins->pdata[i])->dataset == dataset;
    return count;
}

static void choose_names(const VsDataset *dataset, const GPtrArray *twins, GHashTable *names)
{
    g_autofree char *prefix = vs_folder_title(dataset->folder);

    for (guint i = 0; i < twins->len; i++) {
        const VsFrame *twin = twins->pdata[i];
        VsFrame *frame = dataset->frames->pdata[i];

        if (twin) {
            g_free(frame->name);
            frame->name = vs_name_set_claim(names, twin->name);
            frame->id = twin->id;
            if (!frame->blank && twin->left_out != VS_LEFT_OUT_BLANK)
                frame->left_out = twin->left_out;
        }
    }
    for (guint i = 0; i < twins->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        if (twins->pdata[i])
            continue;

        g_autofree char *wanted = vs_name_set_has(names, frame->name)
                                      ? g_strconcat(prefix, "_", frame->name, NULL)
                                      : g_strdup(frame->name);

        g_free(frame->name);
        frame->name = vs_name_set_claim(names, wanted);
    }
}

static void claim_names(const GPtrArray *datasets, GHashTable *names)
{
    for (guint i = 0; i < datasets->len; i++) {
        const VsDataset *dataset = datasets->pdata[i];

        for (guint j = 0; j < dataset->frames->len; j++)
            g_free(vs_name_set_claim(names, ((const VsFrame *)dataset->frames->pdata[j])->name));
    }
}

static gint64 store(const VsIntake *intake, VsSplit stand_in)
{
    const VsDataset *dataset = intake->dataset;
    const VsDatasetSource *source = intake->source;
    g_autofree char *masks = source->mask_folder ? vs_path_absolute(source->mask_folder) : NULL;

    for (guint i = 0; source->domain == VS_SYNTHETIC && i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        frame->view = (VsBox){0, 0, frame->size.width, frame->size.height};
    }

    gint64 id = vs_dataset_store(intake->database, source->domain, dataset, masks, stand_in);

    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];

        if (frame->id && frame->left_out && !frame->blank)
            vs_frame_store_left_out(intake->database, id, frame, frame->left_out);
    }
    return id;
}

/* The class of `now` that an earlier reading had under another value, or NULL. */
static const VsClass *find_renumbered(const VsClass *class, const VsDataset *now)
{
    const VsClass *found = NULL;

    for (guint i = 0; class->named && i < now->classes->len; i++) {
        const VsClass *other = now->classes->pdata[i];

        if (!other->named || !vs_class_names_equal(other->name, class->name))
            continue;
        if (other->value == class->value)
            return NULL;
        found = other;
    }
    return found;
}

/* Shapes and files per class are numbered in order of name, so a new label shifts the others.
 * Their edits follow them, by way of negative values so that none lands on one that has yet to go.
 */
static void move_class_edits(VsDatabase *database, const VsDataset *was, const VsDataset *now)
{
    static const char *const passes[] = {
        "UPDATE OR REPLACE class_edits SET value = -1 - ?3 WHERE dataset = ?1 AND value = ?2",
        "DELETE FROM class_edits WHERE dataset = ?1 AND value = ?3",
    };

    for (gsize pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        for (guint i = 0; i < was->classes->len; i++) {
            const VsClass *class = was->classes->pdata[i], *moved = find_renumbered(class, now);

            if (moved)
                vs_database_run(database, passes[pass],
                                VS_VALUES(VS_NUMBER(was->id), VS_NUMBER(class->value),
                                          VS_NUMBER(moved->value)));
        }
    }
    vs_database_run(database, "UPDATE class_edits SET value = -1 - value WHERE value < 0", NULL);
}

gint64 vs_intake(VsDatabase *database, const VsDatasetSource *source, VsDataset *dataset,
                 GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) stored = vs_datasets_load(database, source->domain);
    g_autoptr(GPtrArray) twins = find_twins(dataset, stored);
    g_autoptr(GPtrArray) staying = g_ptr_array_new();
    g_autoptr(GHashTable) names = vs_name_set_new();
    const VsDataset *same = vs_datasets_find(stored, dataset->folder);
    VsIntake intake = {database, source, dataset, twins, stored, staying, same, notes};
    VsSplit stand_in = VS_SPLIT_TRAIN;

    for (guint i = 0; !same && i < stored->len; i++) {
        const VsDataset *other = stored->pdata[i];

        if (count_twins_in(twins, other) == twins->len && other->frames->len > twins->len)
            return vs_intake_move_part(&intake, error) ? other->id : 0;
    }
    dataset->id = same ? same->id : 0;
    for (guint i = 0; i < stored->len; i++) {
        VsDataset *other = stored->pdata[i];
        guint shared = count_twins_in(twins, other);

        if (other == same || shared == other->frames->len ||
            (shared > 0 && vs_path_is_within(other->folder, dataset->folder))) {
            dataset->id = dataset->id ? dataset->id : other->id;
            move_class_edits(database, other, dataset);
            vs_dataset_forget(database, other->id, dataset->id);
        } else if (shared > 0) {
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("Some frames of “%s” are in the project as part of “%s”. Add that "
                             "folder again to take in the others"),
                           vs_file_label(dataset->folder), vs_file_label(other->folder));
        } else {
            g_ptr_array_add(staying, other);
        }
    }
    if (!vs_intake_choose_splits(&intake, &stand_in, error))
        return 0;
    claim_names(staying, names);
    choose_names(dataset, twins, names);

    gint64 id = store(&intake, stand_in);

    return vs_database_check(database, error) ? id : 0;
}
