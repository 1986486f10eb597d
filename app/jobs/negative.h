/* Notices a generator that has learned to swap light and dark. */
#pragma once

#include "engine/base/image.h"

/* Both hold VsImage, in pairs of one size. */
gboolean vs_are_negatives(const GPtrArray *sources, const GPtrArray *translations);
