#include "engine/splat/densify.h"

#include <math.h>

#define LEAST_STRAIN 2e-4F
#define LEAST_OPACITY 0.005F
#define SMALL_SHARE 0.01F
#define HUGE_SHARE 0.1F
#define SPLIT_SHRINKAGE 1.6F

static float mean_of(VsStrain strain)
{
    return strain.sightings > 0 ? strain.sum / (float)strain.sightings : 0.0F;
}

static float size_of(const VsGaussian *gaussian)
{
    return expf(fmaxf(gaussian->scale[0], fmaxf(gaussian->scale[1], gaussian->scale[2])));
}

static gboolean is_faint(const VsGaussian *gaussian)
{
    return gaussian->opacity < vs_opacity_logit(LEAST_OPACITY);
}

static int compare_descending(gconstpointer a, gconstpointer b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

/* The strain that a Gaussian must exceed in order to become two. */
static float threshold(const GArray *gaussians, const VsStrain *strains, guint most)
{
    g_autoptr(GArray) means = g_array_new(FALSE, FALSE, sizeof(float));

    for (guint i = 0; i < gaussians->len; i++) {
        const float mean = mean_of(strains[i]);

        if (!is_faint(&g_array_index(gaussians, VsGaussian, i)))
            g_array_append_val(means, mean);
    }

    const guint room = most - MIN(most, means->len);

    g_array_sort(means, compare_descending);
    return fmaxf(LEAST_STRAIN, room < means->len ? g_array_index(means, float, room) : 0.0F);
}

static void cross(const float a[3], const float b[3], float product[3])
{
    for (int k = 0; k < 3; k++)
        product[k] = (a[(k + 1) % 3] * b[(k + 2) % 3]) - (a[(k + 2) % 3] * b[(k + 1) % 3]);
}

/* A smaller one, at a place drawn from `parent`. */
static VsGaussian offspring(const VsGaussian *parent, VsRandom *random)
{
    const float *turn = parent->rotation;
    VsGaussian child = *parent;
    float squared_length = 1e-24F + (turn[0] * turn[0]);
    float offset[3], once[3], twice[3];

    for (int k = 0; k < 3; k++) {
        offset[k] = expf(parent->scale[k]) * vs_random_normal(random);
        squared_length += turn[k + 1] * turn[k + 1];
        child.scale[k] -= logf(SPLIT_SHRINKAGE);
    }
    cross(turn + 1, offset, once);
    cross(turn + 1, once, twice);
    for (int k = 0; k < 3; k++)
        child.position[k] += offset[k] + (2.0F * ((turn[0] * once[k]) + twice[k]) / squared_length);
    return child;
}

static void offer(GArray *result, GArray *origins, VsDensifyRules rules, VsGaussian gaussian,
                  int origin)
{
    if (is_faint(&gaussian) ||
        (rules.prunes_huge && size_of(&gaussian) > HUGE_SHARE * rules.extent))
        return;
    g_array_append_val(result, gaussian);
    g_array_append_val(origins, origin);
}

GArray *vs_densify(const GArray *gaussians, const VsStrain *strains, VsDensifyRules rules,
                   VsRandom *random, GArray *origins)
{
    const float least = threshold(gaussians, strains, rules.most);
    GArray *result = vs_gaussians_new(0);

    for (guint i = 0; i < gaussians->len; i++) {
        const VsGaussian *gaussian = &g_array_index(gaussians, VsGaussian, i);
        const gboolean strained = mean_of(strains[i]) > least;

        if (strained && size_of(gaussian) > SMALL_SHARE * rules.extent) {
            offer(result, origins, rules, offspring(gaussian, random), -1);
            offer(result, origins, rules, offspring(gaussian, random), -1);
            continue;
        }
        offer(result, origins, rules, *gaussian, (int)i);
        if (strained)
            offer(result, origins, rules, *gaussian, -1);
    }
    return result;
}
