#include "app/project/run-checkpoints.h"

#include "app/project/run-steps.h"
#include "app/project/thinning.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <zlib.h>

#define SUFFIX ".safetensors"
#define CHECKSUM_KEY "run.checksum"

static char *checkpoints_folder(const char *run_folder)
{
    return g_build_filename(run_folder, "checkpoints", NULL);
}

char *vs_checkpoint_path(const char *run_folder, int step)
{
    g_autofree char *folder = checkpoints_folder(run_folder);

    return vs_step_path(folder, step, SUFFIX);
}

GArray *vs_checkpoint_steps(const char *run_folder)
{
    g_autofree char *folder = checkpoints_folder(run_folder);

    return vs_steps_in(folder, SUFFIX);
}

static guint32 entry_checksum(const char *name, const void *data, gsize size)
{
    return crc32_z(crc32_z(0, (const Bytef *)name, strlen(name)), data, size);
}

/* A flipped bit leaves a safetensors file readable, so it needs a check of its own. A sum does not
 * depend on the order in which a reader lists the entries. */
static char *checksum(const VsTensorSet *state, int step)
{
    guint32 sum = step;
    GHashTableIter texts;
    gpointer key = NULL, text = NULL;

    for (guint i = 0; i < state->tensors->len; i++) {
        const VsTensor *tensor = state->tensors->pdata[i];
        sum += entry_checksum(tensor->name, tensor->data, tensor->count * sizeof(float));
    }
    g_hash_table_iter_init(&texts, state->metadata);
    while (g_hash_table_iter_next(&texts, &key, &text))
        if (!g_str_equal(key, CHECKSUM_KEY))
            sum += entry_checksum(key, text, strlen(text));
    return g_strdup_printf("%08x", sum);
}

gboolean vs_checkpoint_write(const char *run_folder, VsTensorSet *state, int step, GError **error)
{
    g_autofree char *folder = checkpoints_folder(run_folder);
    g_autofree char *path = vs_step_path(folder, step, SUFFIX);
    g_autofree char *sum = checksum(state, step);

    vs_tensor_set_put_text(state, CHECKSUM_KEY, sum);
    return vs_file_make_folder(folder, error) && vs_weights_write(state, path, error);
}

static guint64 bytes_of(const char *run_folder, int step)
{
    g_autofree char *path = vs_checkpoint_path(run_folder, step);
    GStatBuf status;

    return g_stat(path, &status) == 0 ? (guint64)status.st_size : 0;
}

gboolean vs_checkpoints_thin(const char *run_folder, guint64 budget, int best_step, GError **error)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(run_folder);
    const int start = 0;
    guint64 bytes = 0;

    for (guint i = 0; i < steps->len; i++)
        bytes += bytes_of(run_folder, g_array_index(steps, int, i));
    /* Gaps count from the run's start, so that its first checkpoint may go like any other. */
    g_array_prepend_val(steps, start);
    while (bytes > budget) {
        const guint index = vs_most_crowded_step((int *)steps->data, steps->len - 1, best_step);

        if (index == 0)
            break;

        g_autofree char *path = vs_checkpoint_path(run_folder, g_array_index(steps, int, index));
        bytes -= MIN(bytes, bytes_of(run_folder, g_array_index(steps, int, index)));
        if (!vs_file_remove(path, error))
            return FALSE;
        g_array_remove_index(steps, index);
    }
    return TRUE;
}

VsTensorSet *vs_checkpoint_read_step(const char *run_folder, int step, GError **error)
{
    g_autofree char *path = vs_checkpoint_path(run_folder, step);
    g_autoptr(VsTensorSet) state = vs_weights_read(path, error);

    if (!state)
        return NULL;

    g_autofree char *sum = checksum(state, step);
    if (g_strcmp0(sum, vs_tensor_set_text(state, CHECKSUM_KEY)) == 0)
        return g_steal_pointer(&state);
    vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is damaged: its checksum is wrong"),
            vs_file_label(path));
    return NULL;
}

const char *vs_checkpoint_checksum(const VsCheckpoint *checkpoint)
{
    return checkpoint->state ? vs_tensor_set_text(checkpoint->state, CHECKSUM_KEY) : "";
}

VsCheckpoint *vs_checkpoint_read(const char *run_folder, GError **error)
{
    g_autoptr(GArray) steps = vs_checkpoint_steps(run_folder);
    g_autoptr(VsCheckpoint) checkpoint = g_new0(VsCheckpoint, 1);

    checkpoint->damage = g_ptr_array_new_with_free_func(g_free);
    for (guint i = steps->len; i-- > 0 && !checkpoint->state;) {
        g_autoptr(GError) cause = NULL;
        int step = g_array_index(steps, int, i);

        checkpoint->state = vs_checkpoint_read_step(run_folder, step, &cause);
        if (checkpoint->state) {
            checkpoint->step = step;
        } else if (g_error_matches(cause, VS_ERROR, VS_ERROR_BAD_INPUT)) {
            g_ptr_array_add(checkpoint->damage, g_strdup(cause->message));
        } else {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
    return g_steal_pointer(&checkpoint);
}

void vs_checkpoint_free(VsCheckpoint *checkpoint)
{
    g_clear_pointer(&checkpoint->state, vs_tensor_set_free);
    g_clear_pointer(&checkpoint->damage, g_ptr_array_unref);
    g_free(checkpoint);
}

gboolean vs_checkpoints_set_aside(const char *run_folder, int step, GError **error)
{
    g_autofree char *folder = checkpoints_folder(run_folder);
    g_autoptr(GArray) steps = vs_steps_in(folder, SUFFIX);

    vs_remove_temporaries(folder);
    for (guint i = 0; i < steps->len; i++) {
        g_autofree char *from = vs_step_path(folder, g_array_index(steps, int, i), SUFFIX);
        g_autofree char *to = g_strconcat(from, ".damaged", NULL);
        if (g_array_index(steps, int, i) > step && !vs_file_rename(from, to, error))
            return FALSE;
    }
    return TRUE;
}
