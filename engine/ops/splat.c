/* Gaussians are projected and shaded, sorted by depth, dealt to the tiles that they touch, and
 * blended. The sorts count, total and deal in fixed chunks, so they need no atomics. */
#include "engine/ops/splat.h"

#include "engine/ops/op.h"

/* Neighbouring segments go to different rows of the grid, so that a list that fills only part of
 * its room still occupies all of a CPU's threads. */
enum { SEGMENT_ROWS = 64 };

static VsShape planes(int count, const VsValue *like)
{
    return (VsShape){count, 1, 1, like->shape.c};
}

static int tiles_along(int pixels)
{
    return vs_ceil_divide(pixels, VS_TILE_SIDE);
}

/* The ops below give `size` planes, of as many Gaussians as their first input has. */
static void planes_shape(VsValue *value)
{
    g_assert(value->type == VS_F32);
    value->shape.n = value->attributes.size;
}

static VsGrid grid_of_gaussians(const VsValue *value)
{
    return (VsGrid){1, 1, value->shape.c};
}

/* One input's planes among the gradients of all. */
static VsValue *share_of(VsValue *all, const VsValue *value, int input)
{
    gint64 offset = 0;

    for (int i = 0; i < input; i++)
        offset += (gint64)vs_shape_count(value->inputs[i]->shape);
    return vs_view(all, offset, value->inputs[input]->shape);
}

static VsValue *gradient_by(const VsOp *op, int plane_count, VsValue *value, VsValue *gradient,
                            int input)
{
    VsValue *const *in = value->inputs;
    VsAttributes attributes = value->attributes;

    attributes.size = plane_count;
    return share_of(vs_apply(op, attributes, (VsValue *[]){in[0], in[1], in[2], in[3], gradient}),
                    value, input);
}

/* `splat_project` reads positions, scales, rotations and the view, for a picture of `shape`. */
static VsValue *project_gradient(VsValue *value, VsValue *gradient, int input)
{
    return gradient_by(&vs_op_splat_project_gradient, VS_PROJECT_GRADIENT_PLANES, value, gradient,
                       input);
}

/* `splat_shade` reads positions, colours, harmonics and the view. */
static VsValue *shade_gradient(VsValue *value, VsValue *gradient, int input)
{
    return gradient_by(&vs_op_splat_shade_gradient, VS_SHADE_GRADIENT_PLANES, value, gradient,
                       input);
}

VS_KERNEL_OP(splat_project, .shape = planes_shape, .gradient = project_gradient,
             .grid = grid_of_gaussians);
VS_KERNEL_OP(splat_project_gradient, .shape = planes_shape, .grid = grid_of_gaussians);
VS_KERNEL_OP(splat_shade, .shape = planes_shape, .gradient = shade_gradient,
             .grid = grid_of_gaussians);
VS_KERNEL_OP(splat_shade_gradient, .shape = planes_shape, .grid = grid_of_gaussians);

/* `splat_tally` and `splat_deal` take `offset` items, in the way `kind` and by the digit `stride`.
 * Their `shape` is [1, chunks, rows, columns] of buckets. */
static void tally_shape(VsValue *value)
{
    vs_shape_as_told(value);
    value->type = VS_I32;
}

static void totals_shape(VsValue *value)
{
    value->shape.h++;
}

static VsGrid totals_grid(const VsValue *value)
{
    return (VsGrid){1, 1, value->shape.w * value->shape.c};
}

/* A list of `size` items, and behind it a cursor for each chunk and bucket. */
static void deal_shape(VsValue *value)
{
    value->shape =
        (VsShape){1, 1, 1, value->attributes.size + (int)vs_shape_count(value->attributes.shape)};
    value->type = VS_I32;
}

static VsGrid deal_grid(const VsValue *value)
{
    return vs_pixels_of(value->attributes.shape);
}

VS_KERNEL_OP(splat_tally, .flags = VS_OP_STOPS_GRADIENT, .shape = tally_shape,
             .grid = vs_grid_pixels);
VS_KERNEL_OP(splat_totals, .shape = totals_shape, .grid = totals_grid);
VS_KERNEL_OP(splat_deal, .flags = VS_OP_STOPS_GRADIENT, .shape = deal_shape, .grid = deal_grid);

enum { DEAL_ITEMS, DEAL_ORDER, DEAL_EARLIER, DEAL_STARTS };

/* The items that `order` names, or all in turn, listed bucket by bucket in that order. */
static VsValue *deal(VsValue *items, VsValue *order, VsAttributes how)
{
    const int buckets = how.shape.w * how.shape.c;

    how.shape.n = 1;
    how.shape.h = vs_ceil_divide((int)how.offset, VS_DEAL_CHUNK);

    VsValue *earlier = VS_APPLY(splat_totals, VS_PLAIN, VS_APPLY(splat_tally, how, items, order));
    VsValue *sizes = vs_view(earlier, (gint64)how.shape.h * buckets, (VsShape){1, buckets, 1, 1});

    return VS_APPLY(splat_deal, how, items, order, earlier,
                    VS_APPLY(splat_totals, VS_PLAIN, sizes));
}

/* Depths are not negative, so their bits sort as they do. */
static VsValue *sort_by_depth(VsValue *footprints)
{
    const int count = footprints->shape.c;
    VsValue *order = NULL;

    for (int digit = 0; digit < 32 / VS_DIGIT_BITS; digit++) {
        order = deal(footprints, order,
                     VS_WITH(.kind = VS_DEAL_BY_DIGIT, .stride = digit, .offset = count,
                             .size = count, .shape = {.w = 1, .c = VS_DIGITS}));
    }
    return order;
}

/* From here on, `shape` is the picture's and `size` is the room for pairs. */

/* `splat_arrange` makes a VsSplat of footprints, opacities and colours, in the order given. */
static void arrange_shape(VsValue *value)
{
    value->shape = (VsShape){1, 1, value->shape.c, sizeof(VsSplat) / sizeof(float)};
    value->type = VS_I32;
}

static int state_count(const VsAttributes *attributes)
{
    return (attributes->size / VS_SEGMENT_LENGTH) +
           (tiles_along(attributes->shape.w) * tiles_along(attributes->shape.h));
}

enum { BLEND_SPLATS, BLEND_LIST, BLEND_STARTS };

static void blend_shape(VsValue *value)
{
    value->shape =
        (VsShape){1, 1, state_count(&value->attributes), sizeof(VsBlendState) / sizeof(float)};
    value->type = VS_F32;
}

static VsGrid blend_grid(const VsValue *value)
{
    const VsShape picture = value->attributes.shape;

    return (VsGrid){tiles_along(picture.h), tiles_along(picture.w), VS_TILE_PIXELS};
}

static void pull_shape(VsValue *value)
{
    value->shape = (VsShape){1, 1, value->attributes.size, VS_PULLS};
    value->type = VS_F32;
}

static VsGrid pull_grid(const VsValue *value)
{
    return (VsGrid){SEGMENT_ROWS, vs_ceil_divide(state_count(&value->attributes), SEGMENT_ROWS), 1};
}

static void collect_shape(VsValue *value)
{
    value->shape = (VsShape){VS_COLLECT_PLANES, 1, 1, value->shape.w};
    value->type = VS_F32;
}

/* `splat_picture` reads only its last two inputs. The first three are there for their gradients. */
static VsValue *picture_gradient(VsValue *value, VsValue *gradient, int input)
{
    VsValue *states = value->inputs[3];
    VsValue *splats = states->inputs[BLEND_SPLATS];
    VsValue *list = states->inputs[BLEND_LIST];
    VsValue *starts = states->inputs[BLEND_STARTS];
    VsAttributes attributes = value->attributes;

    attributes.stride = SEGMENT_ROWS;

    VsValue *pulls = VS_APPLY(splat_pull, attributes, splats, list, starts, states, gradient);

    return share_of(VS_APPLY(splat_collect, attributes, splats, list, starts,
                             list->inputs[DEAL_EARLIER], pulls),
                    value, input);
}

VS_KERNEL_OP(splat_arrange, .flags = VS_OP_STOPS_GRADIENT, .shape = arrange_shape,
             .grid = vs_grid_whole_pixels);
VS_KERNEL_OP(splat_blend, .shape = blend_shape, .grid = blend_grid);
VS_KERNEL_OP(splat_picture, .shape = vs_shape_as_told, .gradient = picture_gradient,
             .grid = vs_grid_whole_pixels);
VS_KERNEL_OP(splat_pull, .shape = pull_shape, .grid = pull_grid);
VS_KERNEL_OP(splat_collect, .shape = collect_shape, .grid = grid_of_gaussians);

static void check_planes(VsSplatValues of)
{
    const VsValue *const values[] = {of.positions, of.colors, of.harmonics,
                                     of.opacities, of.scales, of.rotations};
    const int counts[] = {3, 3, 3 * VS_SPLAT_HARMONICS, 1, 3, 4};

    for (gsize i = 0; i < G_N_ELEMENTS(values); i++) {
        g_assert(vs_shape_equal(values[i]->shape, planes(counts[i], of.positions)));
        g_assert(values[i]->type == VS_F32);
    }
}

VsSplatting vs_splat(VsSplatValues gaussians, VsValue *view, int width, int height, int room)
{
    const VsAttributes picture = {.shape = {1, height, width, 3}, .size = room};
    const VsShape tiles = {.w = tiles_along(height), .c = tiles_along(width)};

    check_planes(gaussians);
    g_assert(vs_shape_count(view->shape) == VS_SPLAT_VIEW_WORDS && room < VS_LARGEST_TOTAL);

    VsValue *footprints =
        VS_APPLY(splat_project, VS_WITH(.shape = picture.shape, .size = VS_FOOTPRINT_PLANES),
                 gaussians.positions, gaussians.scales, gaussians.rotations, view);
    VsValue *colors = vs_leaky_relu(VS_APPLY(splat_shade, VS_WITH(.size = 3), gaussians.positions,
                                             gaussians.colors, gaussians.harmonics, view),
                                    0.0F);
    VsValue *splats = VS_APPLY(splat_arrange, picture, footprints, gaussians.opacities, colors,
                               sort_by_depth(footprints));
    VsValue *list = deal(
        splats, NULL,
        VS_WITH(.kind = VS_DEAL_BY_TILE, .offset = splats->shape.w, .size = room, .shape = tiles));
    VsValue *starts = list->inputs[DEAL_STARTS];
    VsValue *states = VS_APPLY(splat_blend, picture, splats, list, starts);

    return (VsSplatting){
        VS_APPLY(splat_picture, picture, footprints, gaussians.opacities, colors, states, starts),
        footprints,
        vs_view(starts, (gint64)tiles.w * tiles.c, VS_SCALAR),
    };
}
