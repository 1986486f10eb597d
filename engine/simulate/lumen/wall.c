#include "engine/simulate/lumen/wall.h"

enum { SAMPLES = 256, RAYS = 16, ENOUGH_RAYS = 11, SMOOTHINGS = 3 };

/* Each face is turned to agree with the sum so far, so that winding does not matter. */
static VsVec *find_normals(const VsMesh *mesh)
{
    VsVec *normals = g_new0(VsVec, mesh->points->len);

    for (guint i = 0; i < mesh->triangles->len; i++) {
        VsVec face = vs_mesh_face(mesh, i);

        for (int j = 0; j < 3; j++) {
            VsVec *sum = &normals[vs_mesh_index(mesh, i, j)];

            *sum += vs_dot(*sum, face) < 0 ? -face : face;
        }
    }
    for (guint i = 0; i < mesh->points->len; i++)
        normals[i] = vs_unit(normals[i]);
    return normals;
}

/* A sphere of curvature k that touches a point lies k d² / 2 above its tangent plane at distance d.
 * The last lane sums those weights. */
static VsVec *find_bends(const VsMesh *mesh, const VsVec *normals)
{
    guint count = mesh->points->len;
    VsVec *bends = g_new0(VsVec, count);

    for (guint i = 0; i < 3 * mesh->triangles->len; i++) {
        guint32 point = vs_mesh_index(mesh, i / 3, (int)(i % 3));
        VsVec edge = vs_mesh_corner(mesh, i / 3, (int)((i + 1) % 3)) -
                     g_array_index(mesh->points, VsVec, point);

        bends[point] += normals[point] * vs_dot(edge, normals[point]);
        bends[point][3] += vs_dot(edge, edge) / 2;
    }
    for (int round = 0; round < SMOOTHINGS; round++) {
        VsVec *sums = g_new0(VsVec, count);

        for (guint i = 0; i < mesh->triangles->len; i++) {
            const guint32 *corners = g_array_index(mesh->triangles, VsTriangle, i).corners;
            VsVec sum = bends[corners[0]] + bends[corners[1]] + bends[corners[2]];

            for (int j = 0; j < 3; j++)
                sums[corners[j]] += sum;
        }
        g_free(bends);
        bends = sums;
    }
    for (guint i = 0; i < count; i++)
        bends[i] /= bends[i][3] + 1e-30f;
    return bends;
}

static void find_hollow(VsWall *wall, guint triangle, VsVec normal)
{
    const VsMesh *mesh = wall->mesh;
    VsVec start = (vs_mesh_corner(mesh, triangle, 0) + vs_mesh_corner(mesh, triangle, 1) +
                   vs_mesh_corner(mesh, triangle, 2)) /
                  3;
    float lift = 1e-5f * vs_length(start) + 1e-4f * sqrtf(wall->area);
    float chord = vs_tracer_cast(wall->tracer, start + normal * lift, normal).distance + lift;
    VsHollow hollow = {start + normal * (chord / 2), 0, chord};
    int side = 0;

    if (isfinite(chord) && vs_wall_surrounds(wall, hollow.place, &side)) {
        hollow.clearance = vs_tracer_clearance(wall->tracer, hollow.place, chord, NULL);
        g_array_append_val(wall->hollows, hollow);
    }
}

static int roomiest_first(gconstpointer a, gconstpointer b)
{
    float first = ((const VsHollow *)a)->clearance, second = ((const VsHollow *)b)->clearance;

    return (first < second) - (first > second);
}

/* Looks across from both sides of triangles that are spread evenly over the area. */
static void find_hollows(VsWall *wall)
{
    const VsMesh *mesh = wall->mesh;
    double area = 0, passed = 0;

    for (guint i = 0; i < mesh->triangles->len; i++)
        area += vs_length(vs_mesh_face(mesh, i)) / 2;
    wall->area = (float)area;
    for (guint i = 0, taken = 0; i < mesh->triangles->len; i++) {
        VsVec face = vs_mesh_face(mesh, i);

        passed += vs_length(face) / 2;
        for (; taken < SAMPLES && passed * SAMPLES > (taken + 0.5) * area; taken++) {
            find_hollow(wall, i, vs_unit(face));
            find_hollow(wall, i, -vs_unit(face));
        }
    }
    g_array_sort(wall->hollows, roomiest_first);
    /* A few may be crevices in what is otherwise a sheet. */
    if (wall->hollows->len >= SAMPLES / 16)
        wall->calibre =
            2 * g_array_index(wall->hollows, VsHollow, wall->hollows->len / 4).clearance;
}

VsWall *vs_wall_new(VsMesh *mesh)
{
    VsWall *wall = g_new0(VsWall, 1);

    wall->mesh = mesh;
    wall->tracer = vs_tracer_new(mesh);
    wall->oriented = vs_mesh_is_oriented(mesh);
    wall->normals = find_normals(mesh);
    wall->bends = find_bends(mesh, wall->normals);
    wall->hollows = g_array_new(FALSE, FALSE, sizeof(VsHollow));
    find_hollows(wall);
    return wall;
}

void vs_wall_free(VsWall *wall)
{
    vs_mesh_free(wall->mesh);
    vs_tracer_free(wall->tracer);
    g_free(wall->normals);
    g_free(wall->bends);
    g_array_unref(wall->hollows);
    g_free(wall);
}

VsSpot vs_wall_look(const VsWall *wall, VsVec origin, VsVec direction)
{
    VsHit hit = vs_tracer_cast(wall->tracer, origin, direction);
    VsSpot spot = {.distance = hit.distance};

    if (isinf(hit.distance))
        return spot;

    const float shares[] = {1 - hit.of_second - hit.of_third, hit.of_second, hit.of_third};
    VsVec face = vs_unit(vs_mesh_face(wall->mesh, hit.triangle)), bend = {0};

    if (vs_dot(face, direction) > 0)
        face = -face;
    for (int i = 0; i < 3; i++) {
        guint32 point = vs_mesh_index(wall->mesh, hit.triangle, i);
        float agreement = vs_dot(wall->normals[point], face);
        VsVec normal = agreement < 0 ? -wall->normals[point] : wall->normals[point];

        /* A true edge, as around a cap, stays sharp. */
        spot.normal += vs_mix(face, normal, vs_ramp(0.3f, 0.6f, fabsf(agreement))) * shares[i];
        bend += wall->bends[point] * shares[i];
    }
    spot.place = origin + direction * hit.distance;
    spot.normal = vs_unit(spot.normal);
    spot.convexity = -vs_dot(bend, spot.normal);
    return spot;
}

gboolean vs_wall_surrounds(const VsWall *wall, VsVec place, int *side)
{
    const float golden_angle = 2.399963f;
    int fronts = 0, backs = 0;

    for (int i = 0; i < RAYS; i++) {
        float z = (2 * i + 1.0f) / RAYS - 1, aside = sqrtf(1 - z * z);
        VsVec ray = vs_vec(aside * cosf(golden_angle * i), aside * sinf(golden_angle * i), z);
        VsHit hit = vs_tracer_cast(wall->tracer, place, ray);

        if (isinf(hit.distance))
            continue;
        if (wall->oriented && vs_dot(vs_mesh_face(wall->mesh, hit.triangle), ray) > 0)
            backs++;
        else
            fronts++;
    }
    if (*side == 0)
        *side = fronts > backs ? 1 : -1;
    return (*side > 0 ? fronts : backs) >= ENOUGH_RAYS;
}
