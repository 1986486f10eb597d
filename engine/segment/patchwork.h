/* Varied training pictures for networks that tell classes by their look.
 *
 * A translation keeps the shapes and places of its render, whatever it paints there. So these are
 * no evidence of a class, and a network that is to judge translations must not learn them. It sees
 * patches of other frames' classes pasted anywhere and in any shape, with their labels. */
#pragma once

#include "engine/base/random.h"
#include "engine/train/frame-cache.h"

/* Fills `pixels`, of `size`, with a random view of the first frame, stretched to fit and in changed
 * light, and with a patch from each of the `donors` after it. Pixels are as vs_decode_colors()
 * takes them. */
void vs_patchwork(VsCachedFrame *const *frames, int donors, VsRandom random, VsSize size,
                  guint32 *pixels);
/* The same as a picture and its labels, of the first frame's size. */
gboolean vs_patchwork_picture(VsCachedFrame *const *frames, int donors, VsRandom random,
                              VsImage **picture, VsMask **labels, GError **error);
/* A view of one frame without patches, and any side up, as a scope rolls in a lumen. */
void vs_rolled_view(VsCachedFrame *frame, VsRandom random, VsSize size, guint32 *pixels);
