#include "app/pretrained/pretrained.h"

#include "app/jobs/job-private.h"
#include "app/pretrained/download.h"
#include "app/pretrained/environment.h"
#include "app/project/digest.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#define FOLDER_VARIABLE "VERISIM_WEIGHTS"

/* Deep enough for a copy of Hugging Face's cache: hub/MODEL/snapshots/REVISION/FILE. */
enum { SEARCH_DEPTH = 5 };

char *vs_pretrained_address(const VsPretrained *weights)
{
    g_autofree char *endpoint = vs_hub_endpoint();

    return weights->url ? g_strdup(weights->url)
                        : g_strdup_printf("%s/%s/resolve/%s/model.safetensors", endpoint,
                                          weights->repository, weights->revision);
}

char *vs_pretrained_cache(void)
{
    return vs_cache_folder("verisim/weights");
}

static char *search(const VsPretrained *weights, const char *path, int depth)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return NULL;
    if (!S_ISDIR(status.st_mode)) {
        g_autofree char *digest =
            (guint64)status.st_size == weights->size ? vs_file_digest(path, NULL) : NULL;

        return g_strcmp0(digest, weights->sha256) == 0 ? g_strdup(path) : NULL;
    }

    g_auto(GStrv) names = depth > 0 ? vs_folder_names(path) : NULL;
    char *found = NULL;

    for (char **name = names; !found && name && *name; name++) {
        g_autofree char *child = g_build_filename(path, *name, NULL);

        found = **name == '.' ? NULL : search(weights, child, depth - 1);
    }
    return found;
}

char *vs_pretrained_search(const VsPretrained *weights, const char *folder)
{
    return search(weights, folder, SEARCH_DEPTH);
}

/* Where Hugging Face's client or PyTorch would have left it. */
static char *others_cache(const VsPretrained *weights)
{
    if (!weights->repository) {
        g_autofree char *home = vs_folder_variable("TORCH_HOME");

        return home ? g_build_filename(home, "hub", "checkpoints", NULL)
                    : vs_cache_folder("torch/hub/checkpoints");
    }

    g_autofree char *hub = vs_hub_cache();
    g_autoptr(GString) name = g_string_new("models/");

    g_string_append(name, weights->repository);
    g_string_replace(name, "/", "--", 0);
    return g_build_filename(hub, name->str, NULL);
}

char *vs_pretrained_locate(const VsPretrained *weights)
{
    char *folders[] = {vs_folder_variable(FOLDER_VARIABLE), vs_pretrained_cache(),
                       others_cache(weights)};
    char *found = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (!found && folders[i])
            found = vs_pretrained_search(weights, folders[i]);
        g_free(folders[i]);
    }
    return found;
}

/* Only asked once no whole copy has been found. */
static void note_damage(VsJob *job, const VsPretrained *weights, const char *folder)
{
    g_autofree char *path = folder ? g_build_filename(folder, weights->file, NULL) : NULL;

    if (path && g_file_test(path, G_FILE_TEST_EXISTS))
        vs_job_note(job, _("%s is damaged, or is not the published file, so it is not used."),
                    vs_file_label(path));
}

static gboolean download(VsJob *job, const VsPretrained *weights, const char *address,
                         const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *label = vs_address_label(address);
    g_autofree char *size = g_format_size(weights->size);

    if (vs_hub_offline())
        return vs_fail(error, VS_ERROR_FAILED, _("%s is set"), vs_hub_offline());
    if (!vs_file_make_folder(folder, error))
        return FALSE;
    vs_job_note(job, _("Downloading the weights %s (%s, %s) from %s. This happens once."),
                weights->name, size, weights->license, label);

    g_autoptr(GBytes) bytes = vs_download(job, address, weights->size, error);
    g_autofree char *digest = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;

    if (digest && !g_str_equal(digest, weights->sha256))
        return vs_fail(error, VS_ERROR_FAILED,
                       _("What arrives is not the published file: its checksum differs"));
    return bytes && vs_file_write(path, g_bytes_get_data(bytes, NULL), weights->size, error);
}

char *vs_pretrained_fetch(VsJob *job, const VsPretrained *weights, GError **error)
{
    char *found = vs_pretrained_locate(weights);

    if (found)
        return found;

    g_autofree char *own = vs_folder_variable(FOLDER_VARIABLE);
    g_autofree char *cache = vs_pretrained_cache();
    g_autofree char *path = g_build_filename(cache, weights->file, NULL);
    g_autofree char *address = vs_pretrained_address(weights);
    g_autofree char *label = vs_address_label(address);
    g_autoptr(GError) cause = NULL;

    note_damage(job, weights, own);
    note_damage(job, weights, cache);
    if (download(job, weights, address, path, &cause))
        return g_steal_pointer(&path);
    if (vs_job_may_continue(job, error))
        vs_fail(error, VS_ERROR_FAILED,
                _("The pretrained weights %1$s are not on this machine, and cannot be downloaded "
                  "from %2$s: %3$s. Download that file elsewhere, or run “verisim weights --out "
                  "DIR” there, and put it in %4$s or in a folder that VERISIM_WEIGHTS names"),
                weights->name, label, cause->message, vs_file_label(own ? own : cache));
    return NULL;
}

/* NULL if there is none. */
static char *find_stand_in(const char *name)
{
    g_autofree char *folder = vs_folder_variable(FOLDER_VARIABLE);
    g_autofree char *path =
        folder ? g_strdup_printf("%s/%s.stand-in.safetensors", folder, name) : NULL;

    return path && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static VsTensorSet *read_stand_in(VsJob *job, const char *name, const char *path, GError **error)
{
    g_autofree char *digest = vs_file_digest(path, error);
    VsTensorSet *set = digest ? vs_weights_read(path, error) : NULL;

    if (set) {
        vs_job_note(job, _("%s stands in for the published weights %s."), vs_file_label(path),
                    name);
        vs_tensor_set_put_text(set, VS_STAND_IN_KEY, digest);
    }
    return set;
}

VsTensorSet *vs_pretrained_load(VsJob *job, const char *name, GError **error)
{
    const VsPretrained *weights = vs_pretrained_find(name, error);
    g_autofree char *stand_in = weights ? find_stand_in(name) : NULL;

    if (stand_in)
        return read_stand_in(job, name, stand_in, error);

    g_autofree char *path = weights ? vs_pretrained_fetch(job, weights, error) : NULL;

    return path ? vs_weights_read(path, error) : NULL;
}

char *vs_pretrained_identity(const char *name)
{
    g_autofree char *stand_in = find_stand_in(name);
    char *digest = stand_in ? vs_file_digest(stand_in, NULL) : NULL;

    return digest ? digest : g_strdup(vs_pretrained_find(name, NULL)->sha256);
}

gboolean vs_pretrained_is_here(const char *name)
{
    char *stand_in = find_stand_in(name);
    g_autofree char *path =
        stand_in ? stand_in : vs_pretrained_locate(vs_pretrained_find(name, NULL));

    return path != NULL;
}
