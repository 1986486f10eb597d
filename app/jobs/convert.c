#include "app/jobs/convert.h"

#include "app/datasets/paths.h"
#include "app/jobs/job-private.h"
#include "app/jobs/model.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/onnx-depth.h"
#include "engine/media/onnx.h"
#include "engine/media/pth-write.h"
#include "engine/media/weights.h"
#include "engine/segment/depth.h"

#include <glib/gi18n-lib.h>

typedef enum { PTH, ONNX, SAFETENSORS } Format;
static const char *const extensions[] = {"pth", "onnx", "safetensors"};

typedef struct {
    char *model, *out;
    gboolean native, overwrite;
    Format format;
    VsConvertResult result;
} Convert;

static gboolean choose_format(Convert *convert, GError **error)
{
    const char *dot = strrchr(convert->out, '.');

    for (guint i = 0; dot && i < G_N_ELEMENTS(extensions); i++) {
        if (g_ascii_strcasecmp(dot + 1, extensions[i]) == 0) {
            convert->format = i;
            return !convert->native || i != SAFETENSORS ||
                   vs_fail(error, VS_ERROR_INVALID_SETTING,
                           _("A .safetensors file keeps its scale; give --native to “translate”"));
        }
    }
    return vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s must end in .pth, .onnx or .safetensors"),
                   vs_file_label(convert->out));
}

static gboolean check_out(const Convert *convert, const char *source, GError **error)
{
    g_autofree char *real_source = vs_path_real(source);
    g_autofree char *real_out = vs_path_real(convert->out);

    if (g_str_equal(real_source, real_out))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is the model itself; name another file"),
                       vs_file_label(convert->out));
    return convert->overwrite || !g_file_test(convert->out, G_FILE_TEST_EXISTS) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("%s exists; name another file, or replace it with --overwrite"),
                   vs_file_label(convert->out));
}

/* `generator` is NULL for a depth network. */
static gboolean write_model(const Convert *convert, const VsTensorSet *tensors,
                            const VsStateDict *generator, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(convert->out);

    if (!vs_file_make_folder(folder, error))
        return FALSE;
    if (convert->format == ONNX)
        return generator ? vs_onnx_write(generator, convert->native, convert->out, error)
                         : vs_onnx_write_depth(tensors, convert->result.scale, convert->out, error);
    return (convert->format == PTH ? vs_pth_write : vs_weights_write)(tensors, convert->out, error);
}

static gboolean convert_depth_net(Convert *convert, const VsTensorSet *model, const char *source,
                                  GError **error)
{
    if (convert->native)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("A depth network works only at its own scale, so it takes no --native"));
    convert->result =
        (VsConvertResult){extensions[convert->format], .tensors = model->tensors->len};
    if (vs_depth_net_check(model, &convert->result.scale, error))
        return write_model(convert, model, NULL, error);
    vs_file_blame(source, error);
    return FALSE;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Convert *convert = state;
    g_autofree char *source =
        choose_format(convert, error) ? vs_model_find_file(convert->model, error) : NULL;

    vs_job_report(job, _("Converting"), 0, 0);

    g_autoptr(VsTensorSet) weights =
        source && check_out(convert, source, error) ? vs_weights_read(source, error) : NULL;

    if (!weights)
        return FALSE;
    if (vs_is_depth_net(weights))
        return convert_depth_net(convert, weights, source, error);

    g_autoptr(VsStateDict) model = vs_state_dict_new(weights, error);

    if (!model) {
        vs_file_blame(source, error);
        return FALSE;
    }
    if (model->scale.width > 0 && (convert->format == PTH || convert->native))
        vs_job_note(job,
                    _("The converted model works at each picture’s own size. It was trained at "
                      "%dx%d, and does best on pictures of about that size."),
                    model->scale.width, model->scale.height);
    convert->result =
        (VsConvertResult){extensions[convert->format], model->tensors->tensors->len, model->scale};
    return vs_job_may_continue(job, error) && write_model(convert, model->tensors, model, error);
}

static void free_convert(gpointer state)
{
    Convert *convert = state;

    g_free(convert->model);
    g_free(convert->out);
    g_free(convert);
}

static const VsJobKind kind = {run, free_convert};

VsJob *vs_convert_job_new(VsConvertRequest request)
{
    Convert *convert = g_new(Convert, 1);

    *convert = (Convert){.model = g_strdup(request.model),
                         .out = g_strdup(request.out),
                         .native = request.native,
                         .overwrite = request.overwrite};
    return vs_job_new(&kind, convert);
}

const VsConvertResult *vs_convert_job_result(VsJob *job)
{
    return &((Convert *)vs_job_state(job, &kind))->result;
}
