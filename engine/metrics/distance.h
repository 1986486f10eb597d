/* How far apart two sets of feature vectors lie. These alone need LAPACK. */
#pragma once

#include <glib.h>

/* Each has `depth` values. A set has two vectors or more. */
typedef struct {
    const float *const *vectors;
    int count;
} VsVectors;

/* Between the Gaussians that fit them, with covariances over n - 1: the distance of FID. */
gboolean vs_frechet_distance(VsVectors a, VsVectors b, int depth, double *distance, GError **error);
/* The unbiased squared MMD under the kernel (x·y / depth + 1)³: the distance of KID. All pairs are
 * used, which is what the usual mean over random subsets estimates. It can be negative. */
gboolean vs_kernel_distance(VsVectors a, VsVectors b, int depth, double *distance, GError **error);
