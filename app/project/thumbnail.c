#include "app/project/project.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <sys/stat.h>

/* Named after the file's place, size and time, so that a changed frame gets a new thumbnail. */
static char *cache_name(const VsFrame *frame)
{
    struct stat status;

    if (stat(frame->image_path, &status) != 0)
        return NULL;

    g_autofree char *identity =
        g_strdup_printf("%s %jd %jd.%ld", frame->image_path, (intmax_t)status.st_size,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity, -1);

    return g_strconcat(hash, ".png", NULL);
}

VsImage *vs_project_thumbnail(VsProject *project, const VsFrame *frame, GError **error)
{
    g_autofree char *name = cache_name(frame);
    g_autofree char *folder =
        g_build_filename(vs_project_folder(project), "cache", "thumbnails", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    VsImage *thumbnail = name ? vs_image_read(path, NULL) : NULL;

    if (thumbnail)
        return thumbnail;
    thumbnail = vs_image_read_reduced(frame->image_path, VS_THUMBNAIL_SIDE, error);
    /* A project on a full or read-only disk can still be looked at. */
    if (thumbnail && name && vs_file_make_folder(folder, NULL))
        vs_image_write(thumbnail, path, NULL);
    return thumbnail;
}
