/* Made-up patients, whose frames lie on a line. */
#pragma once

#include "tests/video/films.h"

#define BRIEFLY "--steps", "2", "--size", "32x32"

enum { PATH_FRAMES = 16, STEP_MM = 20 };

/* Renders with depth, without a scope's border. A `seed` gives its own pictures and mesh.stl. */
void make_path(const char *folder, int seed);
/* Frame i is at STEP_MM * i + `ahead` along z, and every fourth one `further` still. */
void put_poses(const char *folder, double ahead, double further);
/* The project study/ of ct/, whose seed is 1, and of unrelated real frames, with the run "a". */
void make_ward(void);
const char *content_of(const char *path);
