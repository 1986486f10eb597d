/* The CPU back end: oneDNN for convolutions and products, and OpenMP for the kernel bodies. */
#pragma once

#include "engine/backends/backend.h"
#include "engine/backends/cpu/vectors.h"

#include <oneapi/dnnl/dnnl.h>

typedef struct {
    VsBackend backend;
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    const VsVectorCode *code;
    char *details, *why_not_cuda;
} VsCpu;

typedef struct {
    VsPlan plan;
    dnnl_status_t (*run)(const VsCommand *command);
    dnnl_status_t (*pack)(const VsCommand *command);
} VsCpuPlan;

VsBackend *vs_cpu_open(const char *precision, const VsTeam *team, const char *why_not_cuda,
                       GError **error);

/* memory.c */
guint64 vs_cpu_available(VsBackend *backend);
void *vs_cpu_allocate(VsBackend *backend, gsize bytes, GError **error);
void vs_cpu_release(VsBackend *backend, void *memory, gsize bytes);

/* direct.c */
VsPlan *vs_cpu_plan_direct(VsCpu *cpu, const VsConvolution *convolution, VsDirection direction,
                           GError **error);

/* winograd.c */
gboolean vs_cpu_winograd_pays(const VsConvolution *convolution);
VsPlan *vs_cpu_plan_winograd(VsCpu *cpu, const VsConvolution *convolution, VsDirection direction,
                             GError **error);

/* product.c */
VsPlan *vs_cpu_plan_product(VsBackend *backend, const VsProduct *product, GError **error);
