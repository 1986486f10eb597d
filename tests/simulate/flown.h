/* What a flight wrote, read without the code that wrote it. It lasts until the test ends. */
#pragma once

#include "tests/app/driver.h"

typedef struct {
    double rows[3][4];
} Matrix;

/* The row of poses.csv for a frame. */
Matrix pose_of(const char *folder, int frame);
/* `kind` is "masks" or "depth". */
const VsMask *map_of(const char *folder, const char *kind, int frame);
/* Where in the world a pixel's depth puts it, through the pinhole of camera.json. */
void place_pixels(const char *folder, int frame, void (*visit)(const double place[3]));
