#include "app/datasets/layout.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/datasets/walk.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

/* The folders between `root` and the file, less those that only say what they hold. */
static GStrv folders_to(const char *path, const char *root)
{
    g_autofree char *way = vs_path_relative(path, root);
    g_auto(GStrv) parts = g_strsplit(way, "/", -1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

    for (int i = 0; parts[i] && parts[i + 1]; i++)
        if (vs_folder_content(parts[i]) == VS_CONTENT_UNKNOWN)
            g_strv_builder_add(kept, parts[i]);
    return g_strv_builder_end(kept);
}

/* What a frame and its mask have in common: "a/7" for both a/images/7.jpg and a/masks/7.png. */
static char *place_of(const char *path, const char *root, const char *stem)
{
    g_auto(GStrv) folders = folders_to(path, root);
    g_autofree char *way = g_strjoinv("/", folders);

    return g_build_filename(way, stem, NULL);
}

static void find_group_and_split(VsFrame *frame, const char *root, const char *stem)
{
    g_auto(GStrv) folders = folders_to(frame->image_path, root);
    const char *video_folder = NULL;

    /* The outermost numbered folder, so that the clips of one video stay together. */
    for (int i = 0; folders[i]; i++)
        if (!vs_folder_split(folders[i], &frame->split) &&
            !(video_folder && strpbrk(video_folder, "0123456789")))
            video_folder = folders[i];
    frame->group = vs_stem_video(stem);
    frame->group_is_folder = !frame->group;
    if (frame->group_is_folder)
        frame->group = video_folder ? g_utf8_make_valid(video_folder, -1) : vs_folder_title(root);
}

/* How many frames have each stem. */
static GHashTable *count_stems(const GPtrArray *paths)
{
    GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < paths->len; i++) {
        char *stem = vs_path_stem(paths->pdata[i]);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, stem));

        g_hash_table_replace(counts, stem, GINT_TO_POINTER(count + 1));
    }
    return counts;
}

static gboolean is_unique(GHashTable *stem_counts, const char *stem)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(stem_counts, stem)) == 1;
}

static void add_frames(VsDataset *dataset, const GPtrArray *paths, GHashTable *stem_counts)
{
    g_autoptr(GHashTable) names = vs_name_set_new();

    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *stem = vs_path_stem(paths->pdata[i]);
        VsFrame *frame = g_new0(VsFrame, 1);

        frame->dataset = dataset;
        frame->image_path = g_strdup(paths->pdata[i]);
        frame->name = is_unique(stem_counts, stem) ? vs_name_set_claim(names, stem) : NULL;
        find_group_and_split(frame, dataset->folder, stem);
        g_ptr_array_add(dataset->frames, frame);
    }
    /* Afterwards, so that a made-up name never displaces a true one. */
    for (guint i = 0; i < paths->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        if (frame->name)
            continue;

        g_autofree char *stem = vs_path_stem(frame->image_path);
        g_autofree char *place = place_of(frame->image_path, dataset->folder, stem);

        frame->name = vs_name_set_claim(names, place);
    }
}

/* Lists of the masks' paths, by place and by bare stem. */
typedef struct {
    GHashTable *by_place, *by_stem;
} MaskIndex;

static GHashTable *new_table_of_lists(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static void list_under(GHashTable *table, const char *key, gpointer path)
{
    GPtrArray *list = g_hash_table_lookup(table, key);

    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(table, g_strdup(key), list);
    }
    g_ptr_array_add(list, path);
}

/* "7_color_mask" is for the frame "7_color" or, failing that, "7". */
static char *find_frame_stem(const char *mask_path, GHashTable *stem_counts)
{
    g_autofree char *own = vs_path_stem(mask_path);
    g_autofree char *stem = vs_stem_of_frame(own);
    char *kind = strrchr(stem, '_');

    if (g_hash_table_contains(stem_counts, own) || g_str_equal(own, stem))
        return g_steal_pointer(&own);
    if (!g_hash_table_contains(stem_counts, stem) && kind && g_ascii_isalpha(kind[1]))
        *kind = '\0';
    return g_steal_pointer(&stem);
}

static void index_masks(const MaskIndex *index, const GPtrArray *masks, const char *root,
                        GHashTable *stem_counts)
{
    for (guint i = 0; i < masks->len; i++) {
        g_autofree char *stem = find_frame_stem(masks->pdata[i], stem_counts);
        g_autofree char *place = place_of(masks->pdata[i], root, stem);

        list_under(index->by_place, place, masks->pdata[i]);
        list_under(index->by_stem, stem, masks->pdata[i]);
    }
}

static const GPtrArray *masks_for(const VsFrame *frame, const MaskIndex *index,
                                  GHashTable *stem_counts)
{
    g_autofree char *stem = vs_path_stem(frame->image_path);
    g_autofree char *place = place_of(frame->image_path, frame->dataset->folder, stem);
    const GPtrArray *masks = g_hash_table_lookup(index->by_place, place);

    return masks || !is_unique(stem_counts, stem) ? masks
                                                  : g_hash_table_lookup(index->by_stem, stem);
}

/* Returns the set of the masks that some frame has a claim to. */
static GHashTable *pair_masks(VsDataset *dataset, const GPtrArray *masks, GHashTable *stem_counts)
{
    g_autoptr(GHashTable) by_place = new_table_of_lists();
    g_autoptr(GHashTable) by_stem = new_table_of_lists();
    g_autoptr(GPtrArray) unlabelled = g_ptr_array_new();
    GHashTable *claimed = g_hash_table_new(NULL, NULL);
    MaskIndex index = {by_place, by_stem};

    index_masks(&index, masks, dataset->mask_folder, stem_counts);
    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];
        const GPtrArray *found = masks_for(frame, &index, stem_counts);

        if (!found)
            g_ptr_array_add(unlabelled, frame->image_path);
        else if (found->len == 1)
            frame->mask_path = g_strdup(found->pdata[0]);
        else
            vs_dataset_add_problem(dataset, VS_PROBLEM_BAD_MASK, found->pdata[0],
                                   g_strdup_printf(_("“%s” is a mask for the same frame, so "
                                                     "neither is used"),
                                                   vs_file_label(found->pdata[1])));
        for (guint j = 0; found && j < found->len; j++)
            g_hash_table_add(claimed, found->pdata[j]);
    }
    for (guint i = 0; g_hash_table_size(claimed) > 0 && i < unlabelled->len; i++)
        vs_dataset_add_problem(dataset, VS_PROBLEM_MISSING_MASK, unlabelled->pdata[i],
                               g_strdup(_("No mask has this frame’s name")));
    return claimed;
}

static void report_unclaimed(VsDataset *dataset, const GPtrArray *masks, GHashTable *claimed)
{
    for (guint i = 0; i < masks->len; i++)
        if (!g_hash_table_contains(claimed, masks->pdata[i]))
            vs_dataset_add_problem(dataset, VS_PROBLEM_BAD_MASK, masks->pdata[i],
                                   g_strdup(_("No frame has this mask’s name")));
}

/* data/masks for data/images, and data/masks/train for data/images/train. */
static char *find_masks_beside(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    gboolean is_top = vs_folder_content(vs_path_name(folder)) == VS_CONTENT_FRAMES;

    if (!is_top && vs_folder_content(vs_path_name(parent)) != VS_CONTENT_FRAMES)
        return NULL;

    g_autofree char *above = is_top ? g_strdup(parent) : g_path_get_dirname(parent);
    g_autoptr(GDir) listing = g_dir_open(above, 0, NULL);
    g_autofree char *found = NULL;

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path =
            g_build_filename(above, name, is_top ? NULL : vs_path_name(folder), NULL);

        if (vs_folder_content(name) != VS_CONTENT_MASKS || !g_file_test(path, G_FILE_TEST_IS_DIR))
            continue;
        if (!found || g_ascii_strcasecmp(name, "masks") == 0 ||
            (strcmp(path, found) < 0 && !strcasestr(found + strlen(above), "/masks")))
            g_set_str(&found, path);
    }
    return g_steal_pointer(&found);
}

static gboolean take_masks(VsDataset *dataset, const VsWalk *frames, const char *named,
                           GHashTable *stem_counts, GError **error)
{
    g_autofree char *real = vs_path_real(dataset->folder);
    g_autoptr(GPtrArray) outside = g_ptr_array_new_with_free_func(g_free);
    VsWalk walk = {dataset, frames->cancellable, .avoid = real, .masks = outside};
    GPtrArray *inside = frames->masks->len ? frames->masks : frames->sidecars;

    if (named)
        dataset->mask_folder = vs_path_absolute(named);
    else if (inside->len == 0)
        dataset->mask_folder = find_masks_beside(dataset->folder);
    if (dataset->mask_folder && !vs_walk(&walk, dataset->mask_folder, error))
        return FALSE;

    const GPtrArray *masks = dataset->mask_folder ? outside : inside;

    if (!dataset->mask_folder)
        dataset->mask_folder = g_strdup(dataset->folder);

    g_autoptr(GHashTable) claimed = pair_masks(dataset, masks, stem_counts);

    /* A named folder often holds the masks of all splits, so spare ones are no surprise. */
    if (!named)
        report_unclaimed(dataset, masks, claimed);
    for (guint i = 0; masks != frames->sidecars && i < frames->sidecars->len; i++)
        vs_dataset_add_problem(dataset, VS_PROBLEM_BAD_MASK, frames->sidecars->pdata[i],
                               g_strdup(_("By its name it is a mask, but the masks are taken from "
                                          "their own folder")));
    if (g_hash_table_size(claimed) > 0) {
        g_set_str(&dataset->layout, named ? "mask-folder" : "images+masks");
        return TRUE;
    }
    if (named && dataset->frames->len > 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("No mask in “%s” fits a frame in “%s”: a mask is a PNG file with its "
                         "frame’s name"),
                       vs_file_label(dataset->mask_folder), vs_file_label(dataset->folder));
    g_clear_pointer(&dataset->mask_folder, g_free);
    return TRUE;
}

VsDataset *vs_layout_read(const char *path, gboolean masks, const char *mask_folder,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(VsDataset) dataset = vs_dataset_new();
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) sidecars = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *avoid = mask_folder ? vs_path_real(mask_folder) : NULL;
    g_autofree char *real = vs_path_real(path);
    VsWalk walk = {dataset, cancellable, avoid, frames, found, sidecars};
    gboolean single = g_file_test(path, G_FILE_TEST_IS_REGULAR);

    if (!*path || (mask_folder && !*mask_folder)) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The name of a folder is empty"));
        return NULL;
    }
    if (g_strcmp0(avoid, real) == 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("“%s” is named for both frames and masks. Name no mask folder, and masks such "
                  "as frame_mask.png are found"),
                vs_file_label(real));
        return NULL;
    }
    dataset->folder = vs_path_absolute(path);
    dataset->layout = g_strdup("images");
    if (single)
        g_ptr_array_add(frames, g_strdup(dataset->folder));
    else if (!vs_walk(&walk, dataset->folder, error))
        return NULL;

    g_autoptr(GHashTable) stem_counts = count_stems(frames);

    add_frames(dataset, frames, stem_counts);
    if (masks && (mask_folder || !single) &&
        !take_masks(dataset, &walk, mask_folder, stem_counts, error))
        return NULL;
    return g_steal_pointer(&dataset);
}
