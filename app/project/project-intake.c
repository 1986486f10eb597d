#include "app/project/project-intake.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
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

/* The frames of `datasets` by their files, however the folders above those are spelt. */
static GHashTable *index_files(const GPtrArray *datasets)
{
    GHashTable *frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < datasets->len; i++) {
        const VsDataset *dataset = datasets->pdata[i];

        for (guint j = 0; j < dataset->frames->len; j++) {
            VsFrame *frame = dataset->frames->pdata[j];

            g_hash_table_insert(frames, vs_path_absolute(frame->image_path), frame);
        }
    }
    return frames;
}

/* For each frame of `dataset`, the one in `stored` that has the same file, or NULL. */
static GPtrArray *find_twins(const VsDataset *dataset, const GPtrArray *stored)
{
    g_autoptr(GHashTable) files = index_files(stored);
    GPtrArray *twins = g_ptr_array_new();

    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];
        g_autofree char *file = vs_path_absolute(frame->image_path);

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

/* What the datasets that stay lay claim to. */
typedef struct {
    GHashTable *names;
    GHashTable *groups; /* the first VsFrame of each */
    gboolean has_training;
} Claims;

static gboolean claim_group(const Claims *claims, VsFrame *frame, GError **error)
{
    g_autofree char *wanted = g_strdup(frame->group);
    const VsFrame *first = g_hash_table_lookup(claims->groups, wanted);

    for (int number = 2; first && first->split != frame->split; number++) {
        if (!frame->group_is_folder)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("By their names, “%s” (%s) and “%s” (%s) are from one video, which "
                             "must stay in one split so that nothing is tested on what it learned"),
                           vs_file_label(frame->image_path), vs_split_name(frame->split),
                           vs_file_label(first->image_path), vs_split_name(first->split));
        g_free(frame->group);
        frame->group = g_strdup_printf("%s-%d", wanted, number);
        first = g_hash_table_lookup(claims->groups, frame->group);
    }
    if (!first)
        g_hash_table_insert(claims->groups, frame->group, frame);
    return TRUE;
}

static gboolean claim_dataset(Claims *claims, const VsDataset *dataset, GError **error)
{
    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        g_free(vs_name_set_claim(claims->names, frame->name));
        claims->has_training |= frame->split == VS_SPLIT_TRAIN;
        if (!claim_group(claims, frame, error))
            return FALSE;
    }
    return TRUE;
}

/* The video that a frame's name tells, or else its folder. */
static char *video_of(const VsFrame *frame)
{
    g_autofree char *stem = vs_path_stem(frame->image_path);
    char *video = vs_stem_video(stem);

    return video ? video : g_path_get_dirname(frame->image_path);
}

/* A stored frame for each video_of(). */
static GHashTable *index_videos(const GPtrArray *stored)
{
    GHashTable *frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < stored->len; i++) {
        const VsDataset *dataset = stored->pdata[i];

        for (guint j = 0; j < dataset->frames->len; j++)
            g_hash_table_insert(frames, video_of(dataset->frames->pdata[j]),
                                dataset->frames->pdata[j]);
    }
    return frames;
}

static void choose_splits(const VsDatasetSource *source, const VsDataset *dataset,
                          const GPtrArray *twins, const GPtrArray *stored, gboolean has_training)
{
    g_autofree char *name = vs_folder_title(dataset->folder);
    g_autoptr(GHashTable) videos = index_videos(stored);
    VsSplit named = VS_SPLIT_TRAIN;

    /* The first folder of a domain is there to be learned from, whatever it is called. */
    if (has_training)
        vs_folder_split(name, &named);
    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];
        g_autofree char *video = video_of(frame);
        const VsFrame *known = twins->pdata[i];

        /* A new frame follows its video, unless a folder's name holds it out. */
        if (!known && frame->split == VS_SPLIT_TRAIN && named == VS_SPLIT_TRAIN)
            known = g_hash_table_lookup(videos, video);
        if (source->has_split)
            frame->split = source->split;
        else if (known)
            frame->split = known->split;
        else if (frame->split == VS_SPLIT_TRAIN)
            frame->split = named;
    }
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

/* A folder within a stored dataset brings nothing new, but may move its frames to another split. */
static gboolean move_to_split(VsDatabase *database, const VsDatasetSource *source,
                              const VsDataset *part, const GPtrArray *twins,
                              const GPtrArray *stored, Claims *claims, GError **error)
{
    const VsDataset *whole = ((const VsFrame *)twins->pdata[0])->dataset;

    for (guint i = 0; source->has_split && i < twins->len; i++) {
        VsFrame *twin = twins->pdata[i];

        twin->split = source->split;
    }
    /* Only videos that the files' names tell cannot be parted. */
    for (guint i = 0; i < whole->frames->len; i++) {
        VsFrame *frame = whole->frames->pdata[i];
        g_autofree char *stem = vs_path_stem(frame->image_path);
        g_autofree char *video = vs_stem_video(stem);

        frame->group_is_folder = !video;
    }
    for (guint i = 0; i < stored->len; i++)
        if (stored->pdata[i] != whole && !claim_dataset(claims, stored->pdata[i], error))
            return FALSE;
    if (!claim_dataset(claims, whole, error)) {
        vs_file_blame(part->folder, error);
        return FALSE;
    }
    vs_dataset_forget(database, whole->id);
    vs_dataset_store(database, source->domain, whole);
    return TRUE;
}

gboolean vs_intake(VsDatabase *database, const VsDatasetSource *source, VsDataset *dataset,
                   GError **error)
{
    g_autoptr(GPtrArray) stored = vs_datasets_load(database, source->domain);
    g_autoptr(GPtrArray) twins = find_twins(dataset, stored);
    g_autoptr(GHashTable) names = vs_name_set_new();
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    const VsDataset *same = vs_datasets_find(stored, dataset->folder);
    Claims claims = {names, groups, FALSE};

    for (guint i = 0; !same && i < stored->len; i++) {
        const VsDataset *other = stored->pdata[i];

        if (count_twins_in(twins, other) == twins->len && other->frames->len > twins->len)
            return move_to_split(database, source, dataset, twins, stored, &claims, error);
    }
    for (guint i = 0; i < stored->len; i++) {
        const VsDataset *other = stored->pdata[i];
        guint shared = count_twins_in(twins, other);

        if (other == same || shared == other->frames->len ||
            (shared > 0 && vs_path_is_within(other->folder, dataset->folder))) {
            dataset->id = dataset->id ? dataset->id : other->id;
            vs_dataset_forget(database, other->id);
        } else if (shared > 0) {
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("Some frames of “%s” are in the project as part of “%s”. Add that "
                             "folder again to take in the others"),
                           vs_file_label(dataset->folder), vs_file_label(other->folder));
        } else if (!claim_dataset(&claims, other, error)) {
            return FALSE;
        }
    }
    choose_splits(source, dataset, twins, stored, claims.has_training);
    choose_names(dataset, twins, names);
    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        if (source->domain == VS_SYNTHETIC)
            frame->view = (VsBox){0, 0, frame->size.width, frame->size.height};
        if (!claim_group(&claims, frame, error))
            return FALSE;
    }
    vs_dataset_store(database, source->domain, dataset);
    return TRUE;
}
