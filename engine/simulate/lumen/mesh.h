/* A surface of triangles. They may face either way, and need not close. */
#pragma once

#include "engine/simulate/vector.h"

typedef struct {
    guint32 corners[3];
} VsTriangle;

typedef struct {
    GArray *points;    /* VsVec */
    GArray *triangles; /* VsTriangle */
} VsMesh;

VsMesh *vs_mesh_new(void);
void vs_mesh_free(VsMesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsMesh, vs_mesh_free)

/* Returns its number. */
guint32 vs_mesh_add_point(VsMesh *mesh, VsVec point);
void vs_mesh_add_triangle(VsMesh *mesh, guint32 a, guint32 b, guint32 c);
/* The corners go around it. */
void vs_mesh_add_quad(VsMesh *mesh, const guint32 corners[4]);

static inline guint32 vs_mesh_index(const VsMesh *mesh, guint triangle, int corner)
{
    return g_array_index(mesh->triangles, VsTriangle, triangle).corners[corner];
}

static inline VsVec vs_mesh_corner(const VsMesh *mesh, guint triangle, int corner)
{
    return g_array_index(mesh->points, VsVec, vs_mesh_index(mesh, triangle, corner));
}

/* A triangle's normal, twice as long as its area is large. */
static inline VsVec vs_mesh_face(const VsMesh *mesh, guint triangle)
{
    VsVec first = vs_mesh_corner(mesh, triangle, 0);

    return vs_cross(vs_mesh_corner(mesh, triangle, 1) - first,
                    vs_mesh_corner(mesh, triangle, 2) - first);
}

/* The longest side of the box around its triangles. */
float vs_mesh_extent(const VsMesh *mesh);
/* A copy, times `scale`, in which triangles share the points that coincide and all have an area. */
VsMesh *vs_mesh_weld(const VsMesh *mesh, float scale);
/* Whether triangles that share an edge always face the same way. */
gboolean vs_mesh_is_oriented(const VsMesh *mesh);
