#include "app/navigate/anatomy.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/project/digest.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { MOST_LISTED = 12 };

static char *find_mesh(const char *folder)
{
    char *path = vs_folder_find_file(folder, "mesh.stl");

    return path ? path : vs_folder_find_file(folder, "mesh.obj");
}

char *vs_folder_mesh_digest(const char *folder)
{
    g_autofree char *path = find_mesh(folder);

    return path ? vs_file_digest(path, NULL) : NULL;
}

static void free_anatomy(gpointer data)
{
    VsAnatomy *anatomy = data;

    g_free(anatomy->mesh);
    g_free(anatomy->mesh_digest);
    g_ptr_array_unref(anatomy->frames);
    g_free(anatomy);
}

static void add_dataset(VsAnatomies *anatomies, const VsDataset *dataset, GHashTable *by_key)
{
    g_autofree char *digest = vs_folder_mesh_digest(dataset->folder);

    for (guint i = 0; i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        if (!frame->pose || frame->left_out)
            continue;

        g_autofree char *key =
            digest ? g_strdup(digest) : g_strconcat(dataset->folder, "/", frame->group, NULL);
        VsAnatomy *anatomy = g_hash_table_lookup(by_key, key);

        if (!anatomy) {
            anatomy = g_new(VsAnatomy, 1);
            *anatomy = (VsAnatomy){digest ? find_mesh(dataset->folder) : NULL, g_strdup(digest),
                                   g_ptr_array_new()};
            g_ptr_array_add(anatomies->list, anatomy);
            g_hash_table_insert(by_key, g_steal_pointer(&key), anatomy);
        }
        g_ptr_array_add(anatomy->frames, frame);
        g_hash_table_insert(anatomies->by_frame, frame, anatomy);
    }
}

VsAnatomies *vs_anatomies_new(const VsProjectSnapshot *snapshot)
{
    const GPtrArray *datasets = snapshot->domains[VS_SYNTHETIC].datasets;
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VsAnatomies *anatomies = g_new(VsAnatomies, 1);

    *anatomies =
        (VsAnatomies){g_ptr_array_new_with_free_func(free_anatomy), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < datasets->len; i++)
        add_dataset(anatomies, datasets->pdata[i], by_key);
    return anatomies;
}

void vs_anatomies_free(VsAnatomies *anatomies)
{
    g_ptr_array_unref(anatomies->list);
    g_hash_table_unref(anatomies->by_frame);
    g_free(anatomies);
}

const VsAnatomy *vs_anatomy_of_frame(const VsAnatomies *anatomies, const VsFrame *frame)
{
    return g_hash_table_lookup(anatomies->by_frame, frame);
}

const VsAnatomy *vs_anatomy_of_mesh(const VsAnatomies *anatomies, const char *digest)
{
    for (guint i = 0; digest && i < anatomies->list->len; i++) {
        const VsAnatomy *anatomy = anatomies->list->pdata[i];

        if (g_strcmp0(anatomy->mesh_digest, digest) == 0)
            return anatomy;
    }
    return NULL;
}

const char *vs_why_no_anatomy(const VsAnatomies *anatomies)
{
    return anatomies->list->len == 0
               ? _("This needs virtual frames with poses, and the project has none.")
               : _("No posed virtual frames are known to be of these real frames’ anatomy. Put the "
                   "same mesh.stl or mesh.obj into the folders of both.");
}

GPtrArray *vs_anatomy_without(const VsAnatomy *anatomy, GHashTable *paths, gboolean *kept)
{
    GPtrArray *frames = g_ptr_array_new();

    for (guint i = 0; i < anatomy->frames->len; i++)
        if (!g_hash_table_contains(paths, ((VsFrame *)anatomy->frames->pdata[i])->group))
            g_ptr_array_add(frames, anatomy->frames->pdata[i]);
    *kept = frames->len == 0;
    if (*kept)
        g_ptr_array_extend(frames, anatomy->frames, NULL, NULL);
    return frames;
}

static gboolean is_meant(const VsAnatomy *anatomy, const char *wanted)
{
    g_autofree char *meant = vs_path_real(wanted);
    g_autofree char *digest = g_file_test(meant, G_FILE_TEST_IS_DIR) ? vs_folder_mesh_digest(meant)
                                                                     : vs_file_digest(meant, NULL);

    if (digest)
        return g_strcmp0(digest, anatomy->mesh_digest) == 0;
    for (guint i = 0; i < anatomy->frames->len; i++) {
        const VsFrame *frame = anatomy->frames->pdata[i];
        g_autofree char *image = vs_path_real(frame->image_path);

        if (g_str_equal(frame->group, wanted) || vs_path_is_within(image, meant))
            return TRUE;
    }
    return FALSE;
}

static char *list_choices(const GPtrArray *anatomies)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(anatomies->len, MOST_LISTED); i++) {
        const VsAnatomy *anatomy = anatomies->pdata[i];
        const VsFrame *first = anatomy->frames->pdata[0];

        g_string_append(text, "\n  ");
        if (anatomy->mesh)
            g_string_append(text, vs_file_label(anatomy->mesh));
        else
            g_string_append_printf(text, _("%s, a video in %s"), first->group,
                                   vs_file_label(first->dataset->folder));
    }
    if (anatomies->len > MOST_LISTED)
        g_string_append(text, "\n  …");
    return g_string_free(text, FALSE);
}

/* Videos without a mesh are of one patient if the user names their one folder. */
static gboolean share_a_folder(const GPtrArray *anatomies)
{
    const VsFrame *first = ((const VsAnatomy *)anatomies->pdata[0])->frames->pdata[0];

    for (guint i = 0; i < anatomies->len; i++) {
        const VsAnatomy *anatomy = anatomies->pdata[i];

        if (anatomy->mesh ||
            ((const VsFrame *)anatomy->frames->pdata[0])->dataset != first->dataset)
            return FALSE;
    }
    return TRUE;
}

GPtrArray *vs_anatomies_choose(const VsAnatomies *anatomies, const char *wanted, const char **mesh,
                               GError **error)
{
    g_autoptr(GPtrArray) meant = g_ptr_array_new();

    for (guint i = 0; i < anatomies->list->len; i++)
        if (!wanted || is_meant(anatomies->list->pdata[i], wanted))
            g_ptr_array_add(meant, anatomies->list->pdata[i]);

    g_autofree char *choices = list_choices(meant->len > 0 ? meant : anatomies->list);

    if (meant->len == 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("“%s” is no mesh, folder or video of the project’s posed virtual frames. Add a "
                  "new patient’s with “add --synthetic”. There are:%s"),
                vs_file_label(wanted), choices);
        return NULL;
    }
    if (meant->len > 1 && !(wanted && share_a_folder(meant))) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("The virtual frames are of several anatomies. Name this patient’s with "
                  "--anatomy:%s"),
                choices);
        return NULL;
    }

    GPtrArray *frames = g_ptr_array_new();

    for (guint i = 0; i < meant->len; i++)
        g_ptr_array_extend(frames, ((const VsAnatomy *)meant->pdata[i])->frames, NULL, NULL);
    *mesh = ((const VsAnatomy *)meant->pdata[0])->mesh;
    return frames;
}

double vs_pose_distance(const double *a, const double *b)
{
    return hypot(hypot(a[3] - b[3], a[7] - b[7]), a[11] - b[11]);
}
