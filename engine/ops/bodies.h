/* All kernel bodies, for a back end's drivers to include. */
#pragma once

#include "engine/ops/across-channels-bodies.h"
#include "engine/ops/batch-norm-bodies.h"
#include "engine/ops/columns-bodies.h"
#include "engine/ops/contrast-bodies.h"
#include "engine/ops/decode-bodies.h"
#include "engine/ops/depthwise-bodies.h"
#include "engine/ops/interpolate-bodies.h"
#include "engine/ops/move-bodies.h"
#include "engine/ops/normalize-bodies.h"
#include "engine/ops/pointwise-bodies.h"
#include "engine/ops/pool-bodies.h"
#include "engine/ops/reduce-bodies.h"
#include "engine/ops/reflect-bodies.h"
#include "engine/ops/resample-bodies.h"
#include "engine/ops/ssim-bodies.h"
#include "engine/ops/update-bodies.h"
