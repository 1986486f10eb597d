#include "engine/backends/cpu/primitive.h"

typedef struct {
    VsCpuPlan base;
    VsPrimitive product;
} ProductPlan;

static void plan_free(VsPlan *plan)
{
    vs_primitive_clear(&((ProductPlan *)plan)->product);
    g_free(plan);
}

static dnnl_status_t run(const VsCommand *command)
{
    const VsKernelArgs *args = &command->args;

    return vs_primitive_run(&((ProductPlan *)command->plan)->product,
                            (void *[]){args->in[0].data, args->in[1].data, args->out.data},
                            command->workspace);
}

VsPlan *vs_cpu_plan_product(VsBackend *backend, const VsProduct *product, GError **error)
{
    const gint64 pitches[3] = {(gint64)product->rows * product->depth,
                               (gint64)product->depth * product->columns,
                               (gint64)product->rows * product->columns};
    ProductPlan *plan = g_new0(ProductPlan, 1);

    if (!vs_primitive_init_product(&plan->product, (VsCpu *)backend, product, pitches, FALSE,
                                   error)) {
        plan_free(&plan->base.plan);
        return NULL;
    }
    plan->base = (VsCpuPlan){
        .plan = {.workspace_bytes = plan->product.scratch_bytes, .free = plan_free}, .run = run};
    return &plan->base.plan;
}
