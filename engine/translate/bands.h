/* A generator over a picture whose wide layers would not fit in memory whole. */
#pragma once

#include "engine/nets/generator.h"

/* Translates one picture. The layers before and after the residual blocks run in bands of `rows`
 * rows, a multiple of VS_GENERATOR_SHRINKS. Norms still use the statistics of the whole picture, so
 * the result is that of one pass. */
VsValue *vs_translate_in_bands(const VsGenerator *generator, VsValue *picture, int rows);
