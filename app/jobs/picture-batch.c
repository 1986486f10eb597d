#include "app/jobs/picture-batch.h"

#include "app/datasets/paths.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

char *vs_batch_output_path(const char *out, const VsFrame *frame)
{
    return g_strconcat(out, "/", frame->name, ".png", NULL);
}

gboolean vs_batch_check_out(const char *input, const char *out, const GPtrArray *frames,
                            GError **error)
{
    g_autofree char *real_out = vs_path_real(out);
    gboolean whole_folder = g_file_test(input, G_FILE_TEST_IS_DIR);

    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];
        g_autofree char *path = vs_batch_output_path(out, frame);
        g_autofree char *folder = g_path_get_dirname(frame->image_path);
        g_autofree char *real_folder = vs_path_real(folder);

        if (whole_folder && g_str_equal(real_out, real_folder))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s holds the originals, and nothing is written among them; name "
                             "another folder"),
                           vs_file_label(out));
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s exists, and is never overwritten; name another folder"),
                           vs_file_label(path));
    }
    return TRUE;
}

static void free_skipped(gpointer file)
{
    g_free(((VsSkippedFile *)file)->path);
    g_free(((VsSkippedFile *)file)->cause);
    g_free(file);
}

GPtrArray *vs_skipped_new(void)
{
    return g_ptr_array_new_with_free_func(free_skipped);
}

static void skip(GPtrArray *skipped, const char *path, const char *cause)
{
    VsSkippedFile *file = g_new(VsSkippedFile, 1);

    *file = (VsSkippedFile){g_strdup(path), g_strdup(cause)};
    g_ptr_array_add(skipped, file);
}

static gboolean is_only_a_doubt(VsProblemKind kind)
{
    return kind == VS_PROBLEM_OUT_OF_BODY || kind == VS_PROBLEM_BLANK ||
           kind == VS_PROBLEM_DUPLICATE || kind == VS_PROBLEM_MISSING_MASK ||
           kind == VS_PROBLEM_STRAY_VALUE;
}

void vs_skipped_add_problems(GPtrArray *skipped, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++) {
        const VsProblem *problem = problems->pdata[i];

        if (!is_only_a_doubt(problem->kind))
            skip(skipped, problem->path, problem->cause);
    }
}

guint vs_skipped_add_unread(GPtrArray *skipped, const VsDataset *dataset, GError **unread)
{
    guint read = 0;

    for (guint i = 0; i < dataset->frames->len; i++) {
        const char *path = ((VsFrame *)dataset->frames->pdata[i])->image_path;

        if (unread[i])
            skip(skipped, path, vs_file_cause(path, unread[i]));
        else
            read++;
        g_clear_error(&unread[i]);
    }
    vs_skipped_add_problems(skipped, dataset->problems);
    return read;
}
