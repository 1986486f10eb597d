#include "engine/distortion/distortion.h"

VsDistortion *vs_distortion_new(VsSize size)
{
    VsDistortion *distortion = g_new0(VsDistortion, 1);

    distortion->size = size;
    return distortion;
}

void vs_distortion_free(VsDistortion *distortion)
{
    for (int signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        g_free(distortion->maps[signal]);
    g_free(distortion->labels);
    g_free(distortion->looks);
    g_free(distortion);
}
