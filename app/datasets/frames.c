#include "app/datasets/frames.h"

#include "app/datasets/known-frames.h"
#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "engine/media/video.h"

#include <glib/gi18n-lib.h>

/* What the way to a folder says of all its frames. */
typedef struct {
    char *path;
    char *way; /* less the folders that only say what they hold */
    char *group;
    VsSplit split;
} Home;

static void clear_home(Home *home)
{
    g_free(home->path);
    g_free(home->way);
    g_free(home->group);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Home, clear_home)

static void move_home(Home *home, const char *path, const char *root)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_strcmp0(folder, home->path) == 0)
        return;

    g_autofree char *way = vs_path_relative(path, root);
    g_auto(GStrv) parts = g_strsplit(way, "/", -1);
    GString *kept = g_string_new(NULL);
    const char *video = NULL;
    VsSplit split = VS_SPLIT_TRAIN;

    for (int i = 0; parts[i] && parts[i + 1]; i++) {
        if (vs_folder_content(parts[i]) != VS_CONTENT_UNKNOWN)
            continue;
        g_string_append_printf(kept, "%s/", parts[i]);
        /* The outermost numbered folder, so that the clips of one video stay together. */
        if (!vs_folder_split(parts[i], &split) && !(video && strpbrk(video, "0123456789")))
            video = parts[i];
    }
    clear_home(home);
    *home = (Home){g_steal_pointer(&folder), g_string_free_and_steal(kept),
                   video ? g_utf8_make_valid(video, -1) : vs_folder_title(root), split};
}

/* Its name is as yet its stem. */
static VsFrame *make_frame(const VsSurvey *survey, const VsPicture *picture, const Home *home)
{
    VsFrame *frame = g_new0(VsFrame, 1);
    g_auto(VsKnownMatch) match = {0};
    g_autofree char *group = NULL;

    if (picture->rule && vs_known_match(&match, picture->rule, picture->path, survey->finder)) {
        frame->name = vs_known_expand(&match, vs_known_text(picture->rule, "name"));
        group = vs_known_expand(&match, vs_known_text(picture->rule, "group"));
    }
    frame->dataset = survey->dataset;
    frame->image_path = g_strdup(picture->path);
    frame->name = frame->name ? frame->name : vs_path_stem(picture->path);
    frame->split = home->split;
    frame->group = group ? g_utf8_make_valid(group, -1) : vs_stem_video(frame->name);
    frame->group_is_folder = !frame->group;
    if (frame->group_is_folder)
        frame->group = g_strdup(home->group);
    return frame;
}

/* Unique stems first, so that a made-up name never displaces a true one. */
static void make_names_unique(const VsDataset *dataset)
{
    g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = vs_name_set_new();
    g_autoptr(GPtrArray) clashing = g_ptr_array_new();
    g_auto(Home) home = {0};

    for (guint i = 0; i < dataset->frames->len; i++) {
        const char *stem = ((const VsFrame *)dataset->frames->pdata[i])->name;

        g_hash_table_insert(repeats, g_strdup(stem),
                            GINT_TO_POINTER(g_hash_table_contains(repeats, stem)));
    }
    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        if (g_hash_table_lookup(repeats, frame->name)) {
            g_ptr_array_add(clashing, frame);
        } else {
            g_autofree char *stem = frame->name;

            frame->name = vs_name_set_claim(names, stem);
        }
    }
    for (guint i = 0; i < clashing->len; i++) {
        VsFrame *frame = clashing->pdata[i];

        move_home(&home, frame->image_path, dataset->folder);

        g_autofree char *place = g_strconcat(home.way, frame->name, NULL);

        g_free(frame->name);
        frame->name = vs_name_set_claim(names, place);
    }
}

static const char *why_left_out(const VsPicture *picture)
{
    if (picture->role == VS_ROLE_STRAY)
        return _("It lies outside the folders of images and masks");
    if (picture->role != VS_ROLE_FOREIGN)
        return NULL;
    if (vs_name_is_video(picture->path))
        return _("It is a video. Name the video itself, or cut it with “verisim frames”");
    return vs_name_has_extension(picture->path, "exr") && strcasestr(picture->path, "depth")
               ? NULL
               : _("Only PNG, JPEG and TIFF pictures are read");
}

GPtrArray *vs_take_frames(VsSurvey *survey)
{
    VsDataset *dataset = survey->dataset;
    GPtrArray *rules = g_ptr_array_new();
    g_auto(Home) home = {0};

    for (guint i = 0; i < survey->pictures->len; i++) {
        const VsPicture *picture = survey->pictures->pdata[i];
        const char *cause = why_left_out(picture);

        if (cause)
            vs_dataset_add_problem(dataset, VS_PROBLEM_UNSUPPORTED, picture->path, g_strdup(cause));
        if (picture->role != VS_ROLE_FRAME)
            continue;
        move_home(&home, picture->path, dataset->folder);
        g_ptr_array_add(dataset->frames, make_frame(survey, picture, &home));
        g_ptr_array_add(rules, (gpointer)picture->rule);
    }
    make_names_unique(dataset);
    return rules;
}

void vs_keep_videos_whole(VsSurvey *survey)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *frames = survey->dataset->frames;

    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = frames->pdata[i];
        const VsFrame *first = g_hash_table_lookup(firsts, frame->group);

        if (!frame->group_is_folder && (!first || first->split > frame->split))
            g_hash_table_insert(firsts, frame->group, frame);
    }
    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = frames->pdata[i];
        const VsFrame *first = g_hash_table_lookup(firsts, frame->group);

        if (first && first->split != frame->split) {
            frame->split = first->split;
            vs_survey_note(survey, _("Its own splits part videos, so frames of a video that is "
                                     "trained on are not held out"));
        }
    }
}
