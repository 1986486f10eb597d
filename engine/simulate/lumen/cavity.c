#include "engine/simulate/lumen/cavity.h"

#include "engine/base/error.h"
#include "engine/simulate/lumen/heap.h"
#include "engine/simulate/lumen/lattice.h"

#include <glib/gi18n-lib.h>

enum { USUAL_NODES = 1000000, MOST_NODES = 4 * USUAL_NODES, MOST_CAVITIES = 8 };

typedef struct {
    const VsWall *wall;
    VsVec origin;
    float spacing;
    float room; /* over half a diagonal step, so that two nodes' empty balls overlap */
    int side;
    GArray *nodes;
    GHashTable *numbers;    /* of each site that was tried, or VS_NO_NODE */
    GHashTable *surrounded; /* for each block of eight sites, which saves rays */
} Flood;

static gboolean is_surrounded(Flood *flood, VsVec steps, VsVec place)
{
    VsSite block = vs_site_near(steps / 2 + 0.25f);
    int answer;

    if (!vs_lattice_find(flood->surrounded, block, &answer)) {
        answer = vs_wall_surrounds(flood->wall, place, &flood->side);
        vs_lattice_put(flood->surrounded, block, answer);
    }
    return answer;
}

/* Only nodes near the wall learn their clearance here, since a wide search is slow. */
static int try_site(Flood *flood, VsSite site, VsVec steps)
{
    VsCavityNode node = {.place = flood->origin + steps * flood->spacing};
    float limit = flood->room + 1.2f * flood->spacing;
    int number = VS_NO_NODE;

    node.clearance = vs_tracer_clearance(flood->wall->tracer, node.place, limit, &node.wall);
    if (node.clearance >= flood->room && is_surrounded(flood, steps, node.place)) {
        if (node.clearance == limit)
            node.clearance = INFINITY;
        number = (int)g_array_append_val(flood->nodes, node)->len - 1;
    }
    vs_lattice_put(flood->numbers, site, number);
    return number;
}

static void fill(Flood *flood)
{
    try_site(flood, 0, vs_all(0));
    for (guint i = 0; i < flood->nodes->len && flood->nodes->len <= MOST_NODES; i++) {
        VsVec steps =
            (g_array_index(flood->nodes, VsCavityNode, i).place - flood->origin) / flood->spacing;

        steps = vs_vec(roundf(steps[0]), roundf(steps[1]), roundf(steps[2]));

        VsSite here = vs_site_near(steps);

        for (int j = 0; j < VS_NEIGHBOURS; j++) {
            int cell = j + (j >= VS_NEIGHBOURS / 2), number;
            int x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
            VsSite site = here + vs_site(x, y, z);

            if (!vs_lattice_find(flood->numbers, site, &number))
                number = try_site(flood, site, steps + vs_vec(x, y, z));
            g_array_index(flood->nodes, VsCavityNode, i).neighbours[j] = number;
        }
    }
}

/* Each node hands its nearest point of the wall on to those further inside. */
static void spread_clearance(const VsWall *wall, GArray *cavity)
{
    VsCavityNode *nodes = (gpointer)cavity->data;
    g_autoptr(GArray) heap = vs_heap_new();

    nodes->clearance = vs_tracer_clearance(wall->tracer, nodes->place, INFINITY, &nodes->wall);
    for (guint i = 0; i < cavity->len; i++)
        if (isfinite(nodes[i].clearance))
            vs_heap_push(heap, nodes[i].clearance, (gint32)i);
    for (VsHeapEntry entry; vs_heap_pop(heap, &entry);) {
        const VsCavityNode *node = &nodes[entry.number];

        for (int j = 0; entry.key == node->clearance && j < VS_NEIGHBOURS; j++) {
            if (node->neighbours[j] == VS_NO_NODE)
                continue;

            VsCavityNode *other = &nodes[node->neighbours[j]];
            float clearance = vs_length(other->place - node->wall);

            if (clearance < 0.999f * other->clearance) {
                other->wall = node->wall;
                other->clearance = clearance;
                vs_heap_push(heap, clearance, node->neighbours[j]);
            }
        }
    }
}

/* Also drops the `hollows` that lie in what it fills. */
static GArray *flood_from(Flood flood, VsVec origin, GArray *hollows)
{
    g_autoptr(GHashTable) numbers = vs_lattice_new();
    g_autoptr(GHashTable) surrounded = vs_lattice_new();

    flood.origin = origin;
    flood.nodes = g_array_new(FALSE, FALSE, sizeof(VsCavityNode));
    flood.numbers = numbers;
    flood.surrounded = surrounded;
    fill(&flood);
    for (guint i = hollows->len; i-- > 0;) {
        VsVec place = g_array_index(hollows, VsHollow, i).place;
        int number;

        if (vs_lattice_find(numbers, vs_site_near((place - origin) / flood.spacing), &number))
            g_array_remove_index(hollows, i);
    }
    return flood.nodes;
}

static gboolean check_cavity(const GArray *cavity, const Flood *flood, gboolean has_start,
                             GError **error)
{
    if (cavity->len > MOST_NODES)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The space inside the mesh is too large to search for paths"));
    if (cavity->len > 1)
        return TRUE;
    if (has_start)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The start is outside the lumen, or within %.1f mm of its wall"),
                       flood->room);
    if (flood->wall->calibre == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The mesh surrounds no space, so there is no path through it"));
    return vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("A scope of %.1f mm does not fit into passages of about %.1f mm. Check the "
                     "mesh's unit and the scope's diameter"),
                   2 * flood->room, flood->wall->calibre);
}

GArray *vs_cavity_find(const VsWall *wall, float radius, const VsVec *start, GError **error)
{
    float volume = wall->area * wall->calibre / 4;
    float spacing = MAX(MIN(0.75f * radius, wall->calibre / 8), cbrtf(volume / USUAL_NODES));
    Flood flood = {.wall = wall, .spacing = spacing, .room = MAX(radius, 0.9f * spacing)};
    g_autoptr(GArray) hollows = g_array_copy(wall->hollows);
    g_autoptr(GArray) largest = g_array_new(FALSE, FALSE, sizeof(VsCavityNode));

    for (int i = 0; spacing > 0 && i < (start ? 1 : MOST_CAVITIES) && hollows->len > 0; i++) {
        GArray *cavity =
            flood_from(flood, start ? *start : g_array_index(hollows, VsHollow, 0).place, hollows);

        if (cavity->len > largest->len) {
            g_array_unref(largest);
            largest = cavity;
        } else {
            g_array_unref(cavity);
        }
    }
    if (!check_cavity(largest, &flood, start != NULL, error))
        return NULL;
    spread_clearance(wall, largest);
    return g_steal_pointer(&largest);
}
