/* Matrix products. The bits of `kind` say which operands are read transposed. */
#include "engine/ops/op.h"

enum { LEFT_TRANSPOSED = 1, RIGHT_TRANSPOSED = 2 };

static VsProduct product_of(const VsValue *value)
{
    const VsShape left = value->inputs[0]->shape;
    const VsShape right = value->inputs[1]->shape;
    const gboolean left_transposed = (value->attributes.kind & LEFT_TRANSPOSED) != 0;
    const gboolean right_transposed = (value->attributes.kind & RIGHT_TRANSPOSED) != 0;
    const VsProduct product = {
        .batch = left.n,
        .rows = left_transposed ? left.c : left.w,
        .depth = left_transposed ? left.w : left.c,
        .columns = right_transposed ? right.w : right.c,
        .transposed_left = left_transposed,
        .transposed_right = right_transposed,
    };

    g_assert(left.n == right.n && left.h == 1 && right.h == 1);
    g_assert(product.depth == (right_transposed ? right.c : right.w));
    return product;
}

static void product_shape(VsValue *value)
{
    const VsProduct product = product_of(value);

    g_assert(value->type == VS_F32 && value->inputs[1]->type == VS_F32);
    value->shape = (VsShape){product.batch, 1, product.rows, product.columns};
}

static VsValue *product_gradient(VsValue *value, VsValue *gradient, int input)
{
    const VsProduct of = product_of(value);
    VsValue *other = value->inputs[1 - input];

    if (input == 0) {
        return of.transposed_left ? vs_product(other, of.transposed_right, gradient, TRUE)
                                  : vs_product(gradient, FALSE, other, !of.transposed_right);
    }
    return of.transposed_right ? vs_product(gradient, TRUE, other, of.transposed_left)
                               : vs_product(other, !of.transposed_left, gradient, FALSE);
}

static VsPlan *product_plan(const VsValue *value, VsBackend *backend, GError **error)
{
    const VsProduct product = product_of(value);

    return backend->plan_product(backend, &product, error);
}

const VsOp vs_op_product = {.name = "product",
                            .kind = VS_OP_LIBRARY,
                            .shape = product_shape,
                            .gradient = product_gradient,
                            .plan = product_plan};

VsValue *vs_product(VsValue *left, gboolean transpose_left, VsValue *right,
                    gboolean transpose_right)
{
    const int kind =
        (transpose_left ? LEFT_TRANSPOSED : 0) | (transpose_right ? RIGHT_TRANSPOSED : 0);

    return VS_APPLY(product, VS_WITH(.kind = kind), left, right);
}
