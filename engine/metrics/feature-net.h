/* The vectors that FID and KID compare: a network's maps at four depths, each averaged over the
 * picture. */
#pragma once

#include "engine/perceive/observer.h"

enum { VS_FEATURE_DEPTHS = 4 };

typedef struct {
    char name[16]; /* "Inception-v3", or such as "ResNet-50" */
    gboolean inception;
    VsObservation observation; /* gives one pixel, with the features of each depth in turn */
    VsSize size;
    int widths[VS_FEATURE_DEPTHS];
} VsFeatureNet;

/* Tells the network from its tensors' names. Fails with VS_ERROR_BAD_INPUT if it is neither FID's
 * Inception nor a ResNet. */
gboolean vs_feature_net_of(const VsTensorSet *weights, VsFeatureNet *net, GError **error);

/* What the network is shown of `box`, stretched to its size. Inception gets what pytorch-fid gives
 * it. A ResNet has no standard to keep, so its picture is antialiased. */
VsPlanes *vs_feature_input(const VsFeatureNet *net, const VsImage *image, VsBox box,
                           GError **error);
