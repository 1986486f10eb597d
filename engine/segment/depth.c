#include "engine/segment/depth.h"

#include "engine/base/resize.h"
#include "engine/base/scale.h"
#include "engine/nets/deeplab.h"
#include "engine/train/frame-cache.h"

enum { DEFAULT_PIXELS = 128 * 128, DEFAULT_BATCH = 8, DEFAULT_STEPS = 1200 };

VsSegmenterPlan vs_depth_plan(VsSize frame)
{
    return (VsSegmenterPlan){
        .depth = TRUE,
        .classes = VS_NO_CLASS,
        .size = vs_size_shaped_like(frame, DEFAULT_PIXELS, VS_DEEPLAB_SIDE_MULTIPLE),
        .batch = DEFAULT_BATCH,
        .steps = DEFAULT_STEPS,
        .peak_rate = 3e-3,
    };
}

static float level_step(void)
{
    return logf(VS_FARTHEST_DEPTH / VS_NEAREST_DEPTH) / (VS_NO_CLASS - 1);
}

float vs_level_log_depth(guint32 level)
{
    return logf(VS_NEAREST_DEPTH) + ((float)level * level_step());
}

VsMask *vs_depth_levels(const VsPlanes *depth, VsSize size, GError **error)
{
    g_autoptr(VsMask) levels = vs_mask_new(depth->width, depth->height, error);

    for (gsize i = 0; levels && i < vs_planes_pixels(depth); i++) {
        const float mm = CLAMP(depth->values[i], VS_NEAREST_DEPTH, VS_FARTHEST_DEPTH);

        levels->values[i] = depth->values[i] > 0
                                ? (guint32)lrintf(logf(mm / VS_NEAREST_DEPTH) / level_step())
                                : VS_NO_CLASS;
    }
    return levels ? vs_mask_resize(levels, NULL, size, error) : NULL;
}

VsPlanes *vs_depth_from_log(const VsPlanes *log_depth, VsSize size)
{
    VsPlanes *depth = vs_planes_resize(log_depth, size);

    for (gsize i = 0; i < vs_planes_pixels(depth); i++)
        depth->values[i] =
            fminf(fmaxf(expf(depth->values[i]), VS_NEAREST_DEPTH), VS_FARTHEST_DEPTH);
    return depth;
}
