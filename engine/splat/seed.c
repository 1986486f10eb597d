#include "engine/splat/seed.h"

#include "engine/base/random.h"

#include <math.h>

#define FIRST_OPACITY 0.1F
/* A point within this share of a frame's depth is on the surface that the frame sees. */
#define DEPTH_TOLERANCE 0.05F
#define NEAREST_GUESS_MM 4.0F
#define FARTHEST_GUESS_MM 80.0F

enum { SPACING = 2, NEIGHBOURS = 3, MOST_FRAMES = 48 };

static void lift(const VsSplatView *view, int x, int y, float depth, float point[3])
{
    const float ray[3] = {((float)x - view->centre[0]) / view->focal[0],
                          ((float)y - view->centre[1]) / view->focal[1], 1.0F};

    for (int k = 0; k < 3; k++) {
        point[k] = view->eye[k];
        for (int axis = 0; axis < 3; axis++)
            point[k] += view->to_camera[axis][k] * ray[axis] * depth;
    }
}

/* The pixel at which `frame` sees `point`, or -1. */
static int pixel_seeing(const VsPosedFrame *frame, const float point[3], float *depth)
{
    const VsSplatView *view = &frame->view;
    float local[3] = {0.0F, 0.0F, 0.0F};

    for (int k = 0; k < 9; k++)
        local[k / 3] += view->to_camera[k / 3][k % 3] * (point[k % 3] - view->eye[k % 3]);

    const float x = (view->focal[0] * local[0] / local[2]) + view->centre[0] + 0.5F;
    const float y = (view->focal[1] * local[1] / local[2]) + view->centre[1] + 0.5F;

    if (!(local[2] > 0.0F && x >= 0.0F && y >= 0.0F && x < (float)frame->image->width &&
          y < (float)frame->image->height))
        return -1;

    const int pixel = ((int)y * frame->image->width) + (int)x;
    const float surface = frame->depth->values[pixel];

    *depth = local[2];
    return surface == 0.0F || fabsf(surface - *depth) < DEPTH_TOLERANCE * surface ? pixel : -1;
}

static void add_color(VsGaussian *gaussian, const VsImage *image, int pixel)
{
    for (int c = 0; c < 3; c++)
        gaussian->color[c] += (float)image->pixels[(3 * pixel) + c] / 255.0F;
}

/* Each piece of surface is seeded by the frame that sees it from nearest, so that detail is spent
 * where some frame resolves it. It gets the mean of the colours that it is seen in. */
static gboolean claim(const GPtrArray *frames, guint owner, float depth, VsGaussian *gaussian)
{
    float sightings = 1.0F;

    for (guint i = 0; i < frames->len; i++) {
        const VsPosedFrame *other = frames->pdata[i];
        float seen_at = 0.0F;
        const int pixel = i == owner ? -1 : pixel_seeing(other, gaussian->position, &seen_at);

        if (pixel < 0)
            continue;
        if (seen_at < depth * (i < owner ? 1.0001F : 0.9999F))
            return FALSE;
        add_color(gaussian, other->image, pixel);
        sightings++;
    }
    for (int c = 0; c < 3; c++)
        gaussian->color[c] /= sightings;
    return TRUE;
}

static float farthest(const VsPlanes *depth)
{
    float most = 0.0F;

    for (gsize i = 0; depth && i < vs_planes_pixels(depth); i++)
        most = MAX(most, depth->values[i]);
    return most;
}

static void seed_surfaces(const GPtrArray *frames, guint owner, GArray *gaussians)
{
    const VsPosedFrame *frame = frames->pdata[owner];
    /* A renderer leaves the depth out where it is too great. */
    const float beyond = farthest(frame->depth);

    for (int y = 0; y < frame->image->height; y += SPACING) {
        for (int x = 0; x < frame->image->width; x += SPACING) {
            const int pixel = (y * frame->image->width) + x;
            const float known = frame->depth->values[pixel];
            const float depth = known > 0.0F ? known : beyond;
            VsGaussian gaussian = {0};

            lift(&frame->view, x, y, depth, gaussian.position);
            add_color(&gaussian, frame->image, pixel);
            if (claim(frames, owner, depth, &gaussian))
                g_array_append_val(gaussians, gaussian);
        }
    }
}

static void scatter(const GPtrArray *frames, guint most, VsRandom *random, GArray *gaussians)
{
    const VsImage *first = ((const VsPosedFrame *)frames->pdata[0])->image;
    const guint pixels = (guint)(first->width * first->height);

    while (gaussians->len < MIN(most, pixels / 2)) {
        const VsPosedFrame *frame = frames->pdata[vs_random_below(random, frames->len)];
        const int pixel = (int)vs_random_below(random, pixels);
        const float depth = NEAREST_GUESS_MM *
                            powf(FARTHEST_GUESS_MM / NEAREST_GUESS_MM, vs_random_uniform(random));
        VsGaussian gaussian = {0};

        lift(&frame->view, pixel % first->width, pixel / first->width, depth, gaussian.position);
        add_color(&gaussian, frame->image, pixel);
        g_array_append_val(gaussians, gaussian);
    }
}

static void thin_out(GArray *gaussians, guint most, VsRandom *random)
{
    while (gaussians->len > most)
        g_array_remove_index_fast(gaussians, vs_random_below(random, gaussians->len));
}

/* Along a direction that no wall is likely to be square to. */
static float sweep_of(const VsGaussian *gaussian)
{
    const float *position = gaussian->position;

    return (0.48F * position[0]) + (0.64F * position[1]) + (0.6F * position[2]);
}

static int compare_sweeps(gconstpointer a, gconstpointer b)
{
    return (sweep_of(a) > sweep_of(b)) - (sweep_of(a) < sweep_of(b));
}

/* The mean squared distance to the nearest few. The Gaussians are in the order of the sweep. */
static float crowding(const GArray *gaussians, int index)
{
    const VsGaussian *all = (const VsGaussian *)gaussians->data;
    float nearest[NEIGHBOURS] = {INFINITY, INFINITY, INFINITY};

    for (int step = -1; step <= 1; step += 2) {
        for (int i = index + step; i >= 0 && i < (int)gaussians->len; i += step) {
            const float gap = sweep_of(&all[i]) - sweep_of(&all[index]);
            float squared = 0.0F;

            if (gap * gap >= nearest[NEIGHBOURS - 1])
                break;
            for (int k = 0; k < 3; k++)
                squared += powf(all[i].position[k] - all[index].position[k], 2.0F);
            for (int k = 0; k < NEIGHBOURS; k++) {
                const float displaced = MAX(nearest[k], squared);

                nearest[k] = MIN(nearest[k], squared);
                squared = displaced;
            }
        }
    }
    return isfinite(nearest[2]) ? (nearest[0] + nearest[1] + nearest[2]) / NEIGHBOURS : 1.0F;
}

static void give_shapes(GArray *gaussians)
{
    g_array_sort(gaussians, compare_sweeps);
    for (guint i = 0; i < gaussians->len; i++) {
        VsGaussian *gaussian = &g_array_index(gaussians, VsGaussian, i);
        const float scale = 0.5F * logf(fmaxf(crowding(gaussians, (int)i), 1e-7F));

        for (int k = 0; k < 3; k++) {
            gaussian->scale[k] = scale;
            gaussian->color[k] = (gaussian->color[k] - 0.5F) / VS_SPLAT_CONSTANT_HARMONIC;
        }
        gaussian->opacity = vs_opacity_logit(FIRST_OPACITY);
        gaussian->rotation[0] = 1.0F;
    }
}

GArray *vs_seed_gaussians(const GPtrArray *frames, guint most, guint64 seed)
{
    g_autoptr(GPtrArray) with_depth = g_ptr_array_new();
    VsRandom random = vs_random_stream(seed, 0, "splat seeds");
    GArray *gaussians = vs_gaussians_new(0);

    for (guint i = 0; i < frames->len; i += 1 + ((frames->len - 1) / MOST_FRAMES)) {
        if (farthest(((const VsPosedFrame *)frames->pdata[i])->depth) > 0.0F)
            g_ptr_array_add(with_depth, frames->pdata[i]);
    }
    for (guint i = 0; i < with_depth->len; i++)
        seed_surfaces(with_depth, i, gaussians);
    if (gaussians->len == 0)
        scatter(frames, most, &random, gaussians);
    thin_out(gaussians, most, &random);
    give_shapes(gaussians);
    return gaussians;
}
