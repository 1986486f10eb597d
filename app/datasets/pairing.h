/* Which frame a mask or depth map is for, by names alone. */
#pragma once

#include <glib.h>

typedef struct {
    guint frame, partner; /* indices */
    /* The words that set the partner's folders and stem apart from its frame's: "drawn" and "color
     * mask" for drawn/v1/7_color_mask.png beside v1/7.jpg. */
    char *folder_words, *stem_words;
} VsPair;

/* A VsPair for each of `partners` that fits one of `frames`, in order of frame. Both are absolute
 * paths, with those of a folder next to each other. `named` is the folder that the user gave for
 * the partners, whose own name then says nothing, or NULL. */
GArray *vs_pair(const GPtrArray *frames, const GPtrArray *partners, const char *named);
