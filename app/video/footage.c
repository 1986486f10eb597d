#include "app/video/footage.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/video/phases.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/field-of-view.h"
#include "engine/media/image-file.h"
#include "engine/media/out-of-body.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

enum { MEGABYTE = 1000 * 1000, WEIGHED_SAMPLES = 3 };

static void free_problem(gpointer problem)
{
    g_free(((VsProblem *)problem)->path);
    g_free(((VsProblem *)problem)->cause);
    g_free(problem);
}

GPtrArray *vs_video_problems_new(void)
{
    return g_ptr_array_new_with_free_func(free_problem);
}

void vs_video_problems_add(GPtrArray *problems, VsProblemKind kind, const char *path,
                           const char *format, ...)
{
    VsProblem *problem = g_new0(VsProblem, 1);
    va_list arguments;

    va_start(arguments, format);
    problem->cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    problem->kind = kind;
    problem->path = g_strdup(path);
    g_ptr_array_add(problems, problem);
}

typedef struct {
    GPtrArray *videos, *problems;
    GHashTable *entered;
    gboolean stop_at_picture;
} Search;

/* Returns FALSE if it stopped at a picture. */
static gboolean search_folder(const Search *search, const char *folder)
{
    if (!g_hash_table_add(search->entered, vs_path_real(folder)))
        return TRUE;

    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);

    if (!listing && search->problems)
        vs_video_problems_add(search->problems, VS_PROBLEM_UNREADABLE, folder, "%s",
                              error->message);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *store = g_build_filename(path, "project.db", NULL);

        if (vs_name_is_litter(name))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!g_file_test(store, G_FILE_TEST_EXISTS) && !search_folder(search, path))
                return FALSE;
        } else if (vs_video_recognize(path)) {
            g_ptr_array_add(search->videos, g_steal_pointer(&path));
        } else if (search->stop_at_picture && vs_image_recognize(path)) {
            return FALSE;
        }
    }
    return TRUE;
}

/* Without `problems`, a picture ends the search with no video. */
static GPtrArray *find_videos(const char *path, GPtrArray *problems)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {g_ptr_array_new_with_free_func(g_free), problems, entered, !problems};

    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (problems || vs_video_recognize(path))
            g_ptr_array_add(search.videos, g_strdup(path));
    } else if (!search_folder(&search, path)) {
        g_ptr_array_set_size(search.videos, 0);
    }
    g_ptr_array_sort_values(search.videos, (GCompareFunc)strverscmp);
    return search.videos;
}

gboolean vs_path_is_footage(const char *path)
{
    g_autoptr(GPtrArray) videos = find_videos(path, NULL);

    return videos->len > 0;
}

typedef struct {
    VsScanMonitor monitor;
    guint64 done, total; /* in bytes */
} Reading;

static gboolean report(guint64 bytes, gpointer data, GError **error)
{
    const Reading *reading = data;
    const VsScanMonitor *monitor = &reading->monitor;

    if (monitor->progress)
        monitor->progress(MIN(reading->done + bytes, reading->total) / MEGABYTE,
                          reading->total / MEGABYTE, monitor->data);
    return !g_cancellable_set_error_if_cancelled(monitor->cancellable, error);
}

static gboolean weigh(VsClip *clip, const GPtrArray *samples, GError **error)
{
    const VsBox *picture = &clip->backdrop.picture;
    guint count = MIN(samples->len, WEIGHED_SAMPLES);

    /* Bars take next to no room, so all bytes count for the picture. */
    for (guint i = 0; i < count; i++) {
        const VsImage *sample = samples->pdata[(2 * i + 1) * samples->len / (2 * count)];
        VsRaster raster = vs_image_as_raster(sample);
        g_autoptr(GBytes) png = vs_png_encode(&raster, error);

        if (!png)
            return FALSE;
        clip->bytes_per_pixel += (double)g_bytes_get_size(png) / (double)vs_raster_area(&raster) /
                                 count * clip->video->size.width / picture->width *
                                 clip->video->size.height / picture->height;
    }
    return TRUE;
}

static int compare_areas(gconstpointer a, gconstpointer b)
{
    const VsBox *first = a, *second = b;

    return first->width * first->height - second->width * second->height;
}

static VsBox median_view(GArray *views, VsSize size)
{
    g_array_sort(views, compare_areas);
    return views->len > 0 ? g_array_index(views, VsBox, views->len / 2)
                          : (VsBox){0, 0, size.width, size.height};
}

static gboolean survey(VsClip *clip, GCancellable *cancellable, GError **error)
{
    const VsVideo *video = clip->video;
    g_autoptr(VsVideoReader) reader = vs_video_reader_new(video, error);
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
    g_autoptr(GArray) views = g_array_new(FALSE, FALSE, sizeof(VsBox));
    guint count = MIN(video->frames, VS_BACKDROP_SAMPLES), outside = 0, mottled = 0;

    if (!reader)
        return FALSE;
    for (guint64 i = 0; i < count; i++) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;

        g_autoptr(VsImage) frame =
            vs_video_read(reader, (2 * i + 1) * video->frames / (2 * (guint64)count), NULL);

        if (!frame || vs_image_is_blank(frame))
            continue;

        VsBox view = vs_field_of_view(frame);
        VsImage *sample = vs_backdrop_sample(frame, error);

        if (!sample)
            return FALSE;
        outside += vs_image_is_out_of_body(frame);
        mottled += vs_image_is_mottled(frame);
        g_ptr_array_add(samples, sample);
        g_array_append_val(views, view);
    }
    clip->view = median_view(views, video->size);
    clip->never_inside = outside > 0 && outside == samples->len;
    clip->rendered = samples->len > 0 && mottled == 0;
    return vs_backdrop_find(&clip->backdrop, samples, video->size, error) &&
           weigh(clip, samples, error);
}

static void free_clip(VsClip *clip)
{
    g_clear_pointer(&clip->video, vs_video_free);
    g_clear_pointer(&clip->phases, g_array_unref);
    vs_backdrop_clear(&clip->backdrop);
    g_free(clip->name);
    g_free(clip->place);
    g_free(clip);
}

static gboolean add_clip(VsFootage *footage, const char *path, Reading *reading, GError **error)
{
    VsClip *clip = g_new0(VsClip, 1);

    clip->video = vs_video_index(path, report, reading, error);
    if (!clip->video || !survey(clip, reading->monitor.cancellable, error)) {
        free_clip(clip);
        return FALSE;
    }
    clip->phases = vs_phases_read(path, footage->problems);
    if (clip->video->cut_short)
        vs_video_problems_add(footage->problems, VS_PROBLEM_UNREADABLE, path,
                              _("The file is cut short. Frames that are left: %u"),
                              clip->video->frames);
    g_ptr_array_add(footage->clips, clip);
    return TRUE;
}

static guint64 file_size(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? (guint64)status.st_size : 0;
}

static gboolean add_clips(VsFootage *footage, const GPtrArray *videos, Reading *reading,
                          GError **error)
{
    for (guint i = 0; i < videos->len; i++)
        reading->total += file_size(videos->pdata[i]);
    for (guint i = 0; i < videos->len; i++) {
        const char *path = videos->pdata[i];
        g_autoptr(GError) failure = NULL;

        if (!add_clip(footage, path, reading, &failure)) {
            if (!footage->is_folder || !g_error_matches(failure, VS_ERROR, VS_ERROR_BAD_INPUT)) {
                g_propagate_error(error, g_steal_pointer(&failure));
                return FALSE;
            }
            vs_video_problems_add(footage->problems, VS_PROBLEM_UNREADABLE, path, "%s",
                                  vs_file_cause(path, failure));
        }
        reading->done += file_size(path);
    }
    return TRUE;
}

static char *common_folder(const GPtrArray *clips)
{
    char *folder = g_path_get_dirname(((VsClip *)clips->pdata[0])->video->path);

    for (guint i = 1; i < clips->len; i++) {
        while (!vs_path_is_within(((VsClip *)clips->pdata[i])->video->path, folder)) {
            g_autofree char *inner = folder;

            folder = g_path_get_dirname(inner);
        }
    }
    return folder;
}

/* A folder named after "test.mp4" or "depth.mp4" would say something that is not meant. */
static char *neutral_name(const char *name)
{
    VsSplit split;
    gboolean tells = vs_folder_split(name, &split) || vs_name_is_litter(name) ||
                     vs_folder_content(name) != VS_CONTENT_UNKNOWN ||
                     vs_stem_content(name) != VS_CONTENT_UNKNOWN;

    return tells ? g_strdup_printf("video-%s-clip", name) : g_strdup(name);
}

/* The videos' own subfolders are kept, since they may say a split or a patient. */
static void name_clips(const GPtrArray *clips)
{
    g_autofree char *root = common_folder(clips);
    g_autoptr(GHashTable) names = vs_name_set_new();

    for (guint i = 0; i < clips->len; i++) {
        VsClip *clip = clips->pdata[i];
        g_autofree char *stem = vs_path_stem(clip->video->path);
        g_autofree char *folder = g_path_get_dirname(clip->video->path);
        g_autofree char *longer = g_strjoin("_", vs_path_name(folder), stem, NULL);
        g_autofree char *own = neutral_name(stem);
        gboolean clashes = !g_str_equal(folder, root) && vs_name_set_has(names, own);
        g_autofree char *wanted = neutral_name(clashes ? longer : stem);

        clip->name = vs_name_set_claim(names, wanted);
        clip->place = g_build_filename(".", folder + strlen(root), clip->name, NULL);
    }
}

VsFootage *vs_footage_read(const char *path, const VsScanMonitor *monitor, GError **error)
{
    g_autoptr(VsFootage) footage = g_atomic_rc_box_new0(VsFootage);
    Reading reading = {.monitor = monitor ? *monitor : (VsScanMonitor){0}};

    footage->path = vs_path_absolute(path);
    footage->is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    footage->clips = g_ptr_array_new_with_free_func((GDestroyNotify)free_clip);
    footage->problems = vs_video_problems_new();

    g_autoptr(GPtrArray) videos = find_videos(footage->path, footage->problems);

    if (!add_clips(footage, videos, &reading, error))
        return NULL;
    if (footage->clips->len > 0) {
        name_clips(footage->clips);
        return g_steal_pointer(&footage);
    }

    const VsProblem *first = footage->problems->len ? footage->problems->pdata[0] : NULL;

    if (first)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("“%s” holds no video that can be used. %s: %s"),
                vs_file_label(path), vs_file_label(first->path), first->cause);
    else
        vs_fail(error, VS_ERROR_BAD_INPUT, _("“%s” holds no video"), vs_file_label(path));
    return NULL;
}

VsFootage *vs_footage_ref(VsFootage *footage)
{
    return g_atomic_rc_box_acquire(footage);
}

static void clear_footage(gpointer data)
{
    VsFootage *footage = data;

    g_free(footage->path);
    g_ptr_array_unref(footage->clips);
    g_ptr_array_unref(footage->problems);
}

void vs_footage_unref(VsFootage *footage)
{
    g_atomic_rc_box_release_full(footage, clear_footage);
}

GPtrArray *vs_footage_phases(const VsFootage *footage)
{
    GPtrArray *names = g_ptr_array_new();

    for (guint i = 0; i < footage->clips->len; i++) {
        const GArray *phases = ((VsClip *)footage->clips->pdata[i])->phases;

        for (guint j = 0; j < phases->len; j++)
            if (!g_ptr_array_find(names, g_array_index(phases, VsPhase, j).name, NULL))
                g_ptr_array_add(names, (gpointer)g_array_index(phases, VsPhase, j).name);
    }
    return names;
}

char *vs_clip_frame_name(const VsClip *clip, guint number)
{
    return g_strdup_printf("%s_%06u", clip->name, number);
}
