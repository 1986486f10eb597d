#include "engine/simulate/lumen/mesh.h"

#include "engine/simulate/lumen/lattice.h"

VsMesh *vs_mesh_new(void)
{
    VsMesh *mesh = g_new(VsMesh, 1);

    mesh->points = g_array_new(FALSE, FALSE, sizeof(VsVec));
    mesh->triangles = g_array_new(FALSE, FALSE, sizeof(VsTriangle));
    return mesh;
}

void vs_mesh_free(VsMesh *mesh)
{
    g_array_unref(mesh->points);
    g_array_unref(mesh->triangles);
    g_free(mesh);
}

guint32 vs_mesh_add_point(VsMesh *mesh, VsVec point)
{
    point[3] = 0;
    return g_array_append_val(mesh->points, point)->len - 1;
}

void vs_mesh_add_triangle(VsMesh *mesh, guint32 a, guint32 b, guint32 c)
{
    VsTriangle triangle = {{a, b, c}};

    g_array_append_val(mesh->triangles, triangle);
}

void vs_mesh_add_quad(VsMesh *mesh, const guint32 corners[4])
{
    vs_mesh_add_triangle(mesh, corners[0], corners[1], corners[2]);
    vs_mesh_add_triangle(mesh, corners[0], corners[2], corners[3]);
}

float vs_mesh_extent(const VsMesh *mesh)
{
    VsBounds bounds = VS_NO_BOUNDS;

    for (guint i = 0; i < 3 * mesh->triangles->len; i++)
        vs_bounds_add(&bounds, vs_mesh_corner(mesh, i / 3, (int)(i % 3)));

    VsVec sides = bounds.high - bounds.low;

    return mesh->triangles->len ? sides[vs_longest_axis(sides)] : 0;
}

VsMesh *vs_mesh_weld(const VsMesh *mesh, float scale)
{
    VsMesh *welded = vs_mesh_new();
    g_autoptr(GHashTable) numbers = vs_lattice_new();
    float grain = vs_mesh_extent(mesh) / (VS_SITE_REACH - 1);

    for (guint i = 0; isnormal(grain) && i < mesh->triangles->len; i++) {
        int corners[3];

        for (int j = 0; j < 3; j++) {
            VsVec point = vs_mesh_corner(mesh, i, j);
            VsSite site = vs_site_near((point - vs_mesh_corner(mesh, 0, 0)) / grain);

            if (!vs_lattice_find(numbers, site, &corners[j])) {
                corners[j] = (int)vs_mesh_add_point(welded, point * scale);
                vs_lattice_put(numbers, site, corners[j]);
            }
        }
        vs_mesh_add_triangle(welded, corners[0], corners[1], corners[2]);
        if (vs_length(vs_mesh_face(welded, welded->triangles->len - 1)) == 0)
            g_array_set_size(welded->triangles, welded->triangles->len - 1);
    }
    return welded;
}

/* Around a point that is on no rim, each neighbour is named twice, so the numbers cancel under
 * XOR. They also cancel as a sum, if each is once the next corner and once the one before. */
gboolean vs_mesh_is_oriented(const VsMesh *mesh)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, TRUE, sizeof(guint32[2]));
    guint32(*tally)[2] = (gpointer)g_array_set_size(tallies, mesh->points->len)->data;

    for (guint i = 0; i < mesh->triangles->len; i++) {
        for (int j = 0; j < 3; j++) {
            guint32 next = vs_mesh_index(mesh, i, (j + 1) % 3);
            guint32 before = vs_mesh_index(mesh, i, (j + 2) % 3);

            tally[vs_mesh_index(mesh, i, j)][0] ^= next ^ before;
            tally[vs_mesh_index(mesh, i, j)][1] += next - before;
        }
    }
    for (guint i = 0; i < mesh->points->len; i++)
        if (tally[i][0] == 0 && tally[i][1] != 0)
            return FALSE;
    return TRUE;
}
