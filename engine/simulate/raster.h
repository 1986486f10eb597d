/* Finds the nearest surface behind each pixel's centre. Picture, mask and depth are all read from
 * this one result, which is why they agree. */
#pragma once

#include "engine/simulate/simulate.h"
#include "engine/simulate/vector.h"

typedef enum {
    VS_MATERIAL_WALL,
    VS_MATERIAL_LIVER,
    VS_MATERIAL_FAT,
    VS_MATERIAL_GALLBLADDER,
    VS_MATERIAL_ARTERY,
    VS_MATERIAL_SHEATH,
    VS_MATERIAL_STEEL,
    VS_MATERIAL_CERAMIC,
    VS_MATERIAL_COUNT,
} VsMaterial;

typedef struct {
    VsVec position, right, down, ahead;
    VsPinhole pinhole;
} VsCamera;

typedef struct {
    VsVec normal; /* in the world, on the side that the camera sees; not of unit length */
    float depth;  /* along `ahead`; infinite until a surface is drawn */
    VsMaterial material;
} VsFragment;

typedef struct {
    VsSize size;
    VsCamera camera;
    VsFragment *fragments;
} VsRaster;

/* `roll` turns the camera about its line of sight, and `view_angle` spans the frame's diagonal.
 * Both are in radians. The world's y points up. */
VsCamera vs_camera_aim(VsVec position, VsVec target, float roll, float view_angle, VsSize size);
VsPose vs_camera_pose(const VsCamera *camera);

/* The step from the camera towards a pixel that gains one unit of depth. */
static inline VsVec vs_camera_ray(const VsCamera *camera, int x, int y)
{
    const VsPinhole *pinhole = &camera->pinhole;

    return camera->ahead + camera->right * ((x - pinhole->centre_x) / pinhole->focal) +
           camera->down * ((y - pinhole->centre_y) / pinhole->focal);
}

/* Zeroed memory for each pixel of a frame. Fails with VS_ERROR_NO_MEMORY. */
void *vs_pixels_new(VsSize size, gsize bytes_each, GError **error);

VsRaster *vs_raster_new(VsSize size, const VsCamera *camera, GError **error);
void vs_raster_free(VsRaster *raster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRaster, vs_raster_free)

/* A point of a surface, for u and v in [0, 1] and, to find normals, one grid step beyond. */
typedef VsVec (*VsSurface)(float u, float v, const void *shape);

/* Draws a surface as a grid of quads. Those that reach behind the lens are left out whole, so they
 * must be small beside their distance from it. */
void vs_raster_draw(VsRaster *raster, VsMaterial material, VsSize grid, VsSurface surface,
                    const void *shape);
