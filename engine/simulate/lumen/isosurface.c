/* Surface nets: a point in each cube that the surface cuts, and a quad around each edge that it
 * cuts. Only those cubes are visited, each from a neighbour. */
#include "engine/simulate/lumen/isosurface.h"

#include "engine/simulate/lumen/lattice.h"

#include <string.h>

typedef struct {
    VsField field;
    const void *shape;
    VsVec origin;
    float spacing;
    GHashTable *values, *numbers; /* the field's bits at each site; the point in each cube */
    GArray *cubes;                /* the lowest corner of each point's cube, in steps */
    VsMesh *mesh;
} Net;

static const VsVec AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static float value_at(Net *net, VsVec steps)
{
    VsSite site = vs_site_near(steps);
    float value;
    int bits;

    if (vs_lattice_find(net->values, site, &bits)) {
        memcpy(&value, &bits, sizeof value);
    } else {
        value = net->field(net->origin + steps * net->spacing, net->shape);
        memcpy(&bits, &value, sizeof bits);
        vs_lattice_put(net->values, site, bits);
    }
    return value;
}

static VsVec corner_of(guint corner)
{
    return vs_vec(corner & 1U, (corner >> 1U) & 1U, corner >> 2U);
}

/* The mean of the cuts, moved onto the surface by a step of Newton's. */
static VsVec place_in_cube(Net *net, VsVec cube)
{
    VsVec sum = {0}, slope = {0};
    float values[8], cuts = 0;

    for (guint i = 0; i < 8; i++)
        values[i] = value_at(net, cube + corner_of(i));
    for (guint i = 0; i < 8; i++) {
        for (guint axis = 0; axis < 3; axis++) {
            float low = values[i], high = values[i | 1U << axis];

            slope[axis] += (high - low) / 4;
            if ((low < 0) != (high < 0)) {
                sum += corner_of(i) + AXES[axis] * (low / (low - high));
                cuts++;
            }
        }
    }

    VsVec place = net->origin + (cube + sum / cuts) * net->spacing;
    VsVec step = slope * (net->field(place, net->shape) / (vs_dot(slope, slope) + 1e-12f));

    return place - vs_limit(step, 0.3f) * net->spacing;
}

static guint32 point_in_cube(Net *net, VsVec cube)
{
    int number;

    if (!vs_lattice_find(net->numbers, vs_site_near(cube), &number)) {
        number = (int)vs_mesh_add_point(net->mesh, place_in_cube(net, cube));
        vs_lattice_put(net->numbers, vs_site_near(cube), number);
        g_array_append_val(net->cubes, cube);
    }
    return number;
}

/* Finds the cubes around a cube's cut edges, and makes the quads of the three that are its own. */
static void visit(Net *net, VsVec cube)
{
    gboolean inside[8];

    for (guint i = 0; i < 8; i++)
        inside[i] = value_at(net, cube + corner_of(i)) < 0;
    for (guint i = 0; i < 8; i++) {
        for (guint axis = 0; axis < 3; axis++) {
            if (inside[i] == inside[i | 1U << axis])
                continue;

            VsVec first = AXES[(axis + 2 - inside[i]) % 3],
                  second = AXES[(axis + 1 + inside[i]) % 3];
            const VsVec back[] = {{0}, first, first + second, second};
            guint32 quad[4];

            for (int j = 0; j < 4; j++)
                quad[j] = point_in_cube(net, cube + corner_of(i) - back[j]);
            if (i == 0)
                vs_mesh_add_quad(net->mesh, quad);
        }
    }
}

VsMesh *vs_isosurface(VsField field, const void *shape, VsVec inside, float spacing)
{
    g_autoptr(GHashTable) values = vs_lattice_new();
    g_autoptr(GHashTable) numbers = vs_lattice_new();
    g_autoptr(GArray) cubes = g_array_new(FALSE, FALSE, sizeof(VsVec));
    Net net = {field, shape, inside, spacing, values, numbers, cubes, vs_mesh_new()};
    VsVec cube = {0};

    while (value_at(&net, cube + AXES[0]) < 0)
        cube += AXES[0];
    point_in_cube(&net, cube);
    for (guint i = 0; i < cubes->len; i++)
        visit(&net, g_array_index(cubes, VsVec, i));
    return net.mesh;
}
