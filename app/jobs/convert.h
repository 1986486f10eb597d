/* Writes a model in the format that other programs read. */
#pragma once

#include "app/jobs/job.h"
#include "engine/base/image.h"

typedef struct {
    const char *model;  /* a run folder, a project's depth/ or a weight file */
    const char *out;    /* its extension names the format: .pth, .onnx or .safetensors */
    gboolean native;    /* an ONNX model works at each picture's size, as a .pth always does */
    gboolean overwrite; /* `out` may be replaced, unless it is the model */
} VsConvertRequest;

VsJob *vs_convert_job_new(VsConvertRequest request);

typedef struct {
    const char *format; /* the extension, without its dot */
    guint tensors;
    VsSize scale; /* zero if the model records none */
} VsConvertResult;

const VsConvertResult *vs_convert_job_result(VsJob *job);
