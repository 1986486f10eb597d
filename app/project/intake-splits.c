#include "app/project/intake-splits.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/project/project-datasets.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

/* Adds the first frame of each group that `groups` lacks. */
static void index_groups(GHashTable *groups, const VsDataset *dataset)
{
    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        if (!g_hash_table_contains(groups, frame->group))
            g_hash_table_insert(groups, g_strdup(frame->group), frame);
    }
}

static GHashTable *groups_of(const GPtrArray *datasets, const VsDataset *except)
{
    GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < datasets->len; i++)
        if (datasets->pdata[i] != except)
            index_groups(groups, datasets->pdata[i]);
    return groups;
}

/* Returns a frame of the same video in another split, or NULL. Mere folders of one name are told
 * apart by a number instead. */
static const VsFrame *claim_group(GHashTable *groups, VsFrame *frame)
{
    g_autofree char *wanted = g_strdup(frame->group);
    const VsFrame *first = g_hash_table_lookup(groups, wanted);

    for (int number = 2; first && first->split != frame->split; number++) {
        if (!frame->group_is_folder)
            return first;
        g_free(frame->group);
        frame->group = g_strdup_printf("%s-%d", wanted, number);
        first = g_hash_table_lookup(groups, frame->group);
    }
    if (!first)
        g_hash_table_insert(groups, g_strdup(frame->group), frame);
    return NULL;
}

static gboolean claim_groups(const VsIntake *intake, const GPtrArray *others,
                             const VsDataset *dataset, GError **error)
{
    g_autofree char *parted = NULL;
    g_autoptr(GHashTable) groups = groups_of(others, dataset);
    g_autoptr(GHashTable) torn = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) names = g_string_new(NULL);
    const VsFrame *example = NULL, *rival = NULL;

    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];
        g_autofree char *group = g_strdup(frame->group);
        const VsFrame *other = claim_group(groups, frame);

        if (!parted && !g_str_equal(group, frame->group))
            parted = g_steal_pointer(&group);
        if (!other || !g_hash_table_add(torn, frame->group))
            continue;
        g_string_append_printf(names, "%s%s", example ? "," : "", frame->group);
        example = frame;
        rival = other;
    }
    if (parted)
        g_ptr_array_add(intake->notes,
                        g_strdup_printf(_("Folders of one name, such as “%s”, are in two splits, "
                                          "and are taken for different videos. If they are one, "
                                          "move them into one split."),
                                        parted));
    return !example ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("By their names, “%s” (%s) and “%s” (%s) are from one video, which must stay "
                     "in one split so that nothing is tested on what it learned. Give the folder "
                     "another split, or first change the split of: %s"),
                   vs_file_label(example->image_path), vs_split_name(example->split),
                   vs_file_label(rival->image_path), vs_split_name(rival->split), names->str);
}

static char *video_in_name(const VsFrame *frame)
{
    g_autofree char *stem = vs_path_stem(frame->image_path);

    return vs_stem_video(stem);
}

/* A stored frame for each folder that holds some. */
static GHashTable *index_folders(const GPtrArray *stored)
{
    GHashTable *frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < stored->len; i++) {
        const VsDataset *dataset = stored->pdata[i];

        for (guint j = 0; j < dataset->frames->len; j++) {
            VsFrame *frame = dataset->frames->pdata[j];

            g_hash_table_insert(frames, g_path_get_dirname(frame->image_path), frame);
        }
    }
    return frames;
}

/* A folder such as Video_1 may hold frames cut from the video01 that other frames are named after.
 */
static const VsFrame *find_named_video(const char *folder, GHashTable *groups)
{
    g_autofree char *key = vs_name_key(folder);
    const char *number = strrchr(key, ' ');
    gboolean fits = number && (g_str_has_prefix(key, "video ") || g_str_has_prefix(key, "vid ")) &&
                    number == strchr(key, ' ');
    g_autofree char *video =
        fits ? g_strconcat("video", number[2] ? "" : "0", number + 1, NULL) : g_strdup(folder);
    const VsFrame *kin = g_hash_table_lookup(groups, video);

    return kin && !kin->group_is_folder ? kin : NULL;
}

static const VsFrame *find_kin(const VsFrame *frame, GHashTable *groups, GHashTable *folders)
{
    if (frame->group_is_folder) {
        g_autofree char *folder = g_path_get_dirname(frame->image_path);
        const VsFrame *kin = g_hash_table_lookup(folders, folder);

        return kin ? kin : find_named_video(frame->group, groups);
    }

    /* Frames that were read in an older format have the name's own word as their group. */
    const VsFrame *kin = g_hash_table_lookup(groups, frame->group);
    g_autofree char *video = kin || !g_hash_table_size(groups) ? NULL : video_in_name(frame);

    return video ? g_hash_table_lookup(groups, video) : kin;
}

/* `named` is the split of frames about which nothing else is known. */
static void assign(const VsIntake *intake, VsSplit named)
{
    g_autoptr(GHashTable) groups = groups_of(intake->stored, NULL);
    g_autoptr(GHashTable) folders = index_folders(intake->stored);

    for (guint i = 0; i < intake->twins->len; i++) {
        VsFrame *frame = intake->dataset->frames->pdata[i];
        const VsFrame *twin = intake->twins->pdata[i];
        const VsFrame *kin = twin ? twin : find_kin(frame, groups, folders);

        if (frame->split == VS_SPLIT_TRAIN)
            frame->split = named;
        /* A frame that a folder's name holds out is never quietly sent to training. */
        if (kin && (twin || kin->dataset == intake->same || kin->split != VS_SPLIT_TRAIN))
            frame->split = kin->split;
        if (kin && frame->group_is_folder)
            g_set_str(&frame->group, kin->group);
        if (intake->source->has_split)
            frame->split = intake->source->split;
    }
}

static gboolean has_training(const VsDataset *dataset)
{
    for (guint i = 0; i < dataset->frames->len; i++)
        if (((const VsFrame *)dataset->frames->pdata[i])->split == VS_SPLIT_TRAIN)
            return TRUE;
    return FALSE;
}

/* Its frames go to the split that its name says, but for videos that `relief` trains on. */
static void relieve(const VsIntake *intake, const VsDataset *stand_in, const VsDataset *relief)
{
    g_autoptr(GHashTable) groups = groups_of(intake->staying, stand_in);
    VsSplit split = vs_dataset_stored(stand_in)->stand_in;
    guint moved = 0;

    index_groups(groups, relief);
    for (guint i = 0; i < stand_in->frames->len; i++) {
        VsFrame *frame = stand_in->frames->pdata[i];

        if (frame->split != VS_SPLIT_TRAIN)
            continue;
        frame->split = split;
        if (claim_group(groups, frame))
            frame->split = VS_SPLIT_TRAIN;
        moved += frame->split == split;
        vs_frame_store_split(intake->database, frame, frame->group, frame->split);
    }
    vs_dataset_end_standing_in(intake->database, stand_in);
    g_ptr_array_add(intake->notes,
                    g_strdup_printf(_("“%s” now has %u of its %u frames in the %s split, as its "
                                      "name says, since there are others to learn from."),
                                    vs_file_label(stand_in->folder), moved, stand_in->frames->len,
                                    vs_split_name(split)));
}

gboolean vs_intake_choose_splits(const VsIntake *intake, VsSplit *stand_in, GError **error)
{
    g_autofree char *name = vs_folder_title(intake->dataset->folder);
    const GPtrArray *staying = intake->staying;
    gboolean others_train = FALSE;
    VsSplit named = VS_SPLIT_TRAIN;

    vs_folder_split(name, &named);
    for (guint i = 0; i < staying->len; i++)
        others_train |= has_training(staying->pdata[i]);
    if (intake->source->has_split)
        *stand_in = VS_SPLIT_TRAIN;
    else if (intake->same)
        *stand_in = vs_dataset_stored(intake->same)->stand_in;
    else
        *stand_in = others_train ? VS_SPLIT_TRAIN : named;
    assign(intake, *stand_in ? VS_SPLIT_TRAIN : named);

    if (!has_training(intake->dataset))
        *stand_in = VS_SPLIT_TRAIN;
    else if (!*stand_in)
        for (guint i = 0; i < staying->len; i++)
            if (vs_dataset_stored(staying->pdata[i])->stand_in)
                relieve(intake, staying->pdata[i], intake->dataset);
    return claim_groups(intake, staying, intake->dataset, error);
}

gboolean vs_intake_move_part(const VsIntake *intake, GError **error)
{
    const VsDataset *whole = ((const VsFrame *)intake->twins->pdata[0])->dataset;

    if (!intake->source->has_split)
        return TRUE;
    for (guint i = 0; i < intake->twins->len; i++)
        ((VsFrame *)intake->twins->pdata[i])->split = intake->source->split;
    /* A store of the first format does not say which groups are mere folders. */
    for (guint i = 0; i < whole->frames->len; i++) {
        VsFrame *frame = whole->frames->pdata[i];
        g_autofree char *video = video_in_name(frame);

        frame->group_is_folder &= !video;
    }
    if (!claim_groups(intake, intake->stored, whole, error)) {
        vs_file_blame(intake->dataset->folder, error);
        return FALSE;
    }
    for (guint i = 0; i < whole->frames->len; i++) {
        const VsFrame *frame = whole->frames->pdata[i];

        vs_frame_store_split(intake->database, frame, frame->group, frame->split);
    }
    return TRUE;
}
