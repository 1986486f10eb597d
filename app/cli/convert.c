#include "app/jobs/convert.h"

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *out;
static gboolean native, overwrite;

static const GOptionEntry options[] = {
    VS_OPTION("out", &out, "FILE", N_("The file to write: .pth, .onnx or .safetensors")),
    VS_FLAG("native", &native,
            N_("Make an ONNX model work at each picture’s own size, as “translate --native” does")),
    VS_FLAG("overwrite", &overwrite, N_("Replace the file if it exists")),
    G_OPTION_ENTRY_NULL,
};

static gboolean run(VsCall *call, GError **error)
{
    if (!vs_require(out, "--out FILE", error))
        return FALSE;

    g_autoptr(VsJob) job =
        vs_convert_job_new((VsConvertRequest){call->operands[0], out, native, overwrite});
    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsConvertResult *result = vs_convert_job_result(job);
    g_autofree char *scale = g_strdup_printf("%dx%d", result->scale.width, result->scale.height);
    vs_put_path(call->json, "out", out);
    json_object_set_string_member(call->json, "format", result->format);
    json_object_set_int_member(call->json, "tensors", result->tensors);
    json_object_set_string_member(call->json, "scale", result->scale.width ? scale : NULL);
    vs_say(call, _("Wrote %s"), vs_file_label(out));
    return TRUE;
}

const VsCommand vs_convert_command = {
    .name = "convert",
    .operands = "MODEL",
    .required = "--out FILE",
    .summary = N_("Writes a model for PyTorch, for ONNX or as safetensors"),
    .options = options,
    .run = run,
};
