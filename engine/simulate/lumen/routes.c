/* Takes the most central way to the furthest node, marks all that lies around that way as seen, and
 * repeats until nothing is left unseen. */
#include "engine/simulate/lumen/routes.h"

#include "engine/base/error.h"
#include "engine/simulate/lumen/cavity.h"
#include "engine/simulate/lumen/heap.h"

#include <glib/gi18n-lib.h>

/* In clearances: how far around itself a way has seen, and how far it stops short of a dead end. */
static const float SIGHT = 1.5f, MARGIN = 1.5f;

typedef struct {
    double cost;
    float distance; /* from the root, along the most central way */
    float sight;    /* how much further a way sees from here; 0 while unseen */
    gint32 parent;
    gboolean on_way;
} Mark;

/* Nodes from the root to a dead end. */
typedef struct {
    GArray *nodes;
    guint first, fork, last; /* where it is flown from, leaves the earlier ways, and is flown to */
} Way;

typedef struct {
    const VsCavityNode *nodes;
    guint count;
    float spacing;
    Mark *marks;
    GArray *ways;
} Search;

static gint32 node_of(const Way *way, guint step)
{
    return g_array_index(way->nodes, gint32, step);
}

static float step_length(const Search *search, gint32 from, gint32 to)
{
    return vs_length(search->nodes[from].place - search->nodes[to].place);
}

/* Dijkstra's search, in which a step near the wall costs far more. */
static void mark_from(Search *search, gint32 root)
{
    g_autoptr(GArray) heap = vs_heap_new();
    Mark *marks = search->marks;

    for (guint i = 0; i < search->count; i++)
        marks[i] = (Mark){.cost = INFINITY, .parent = VS_NO_NODE};
    marks[root].cost = 0;
    vs_heap_push(heap, 0, root);
    for (VsHeapEntry entry; vs_heap_pop(heap, &entry);) {
        for (int j = 0; entry.key == marks[entry.number].cost && j < VS_NEIGHBOURS; j++) {
            gint32 next = search->nodes[entry.number].neighbours[j];

            if (next == VS_NO_NODE || marks[next].cost <= entry.key)
                continue;

            float length = step_length(search, entry.number, next);
            double room = search->nodes[next].clearance * search->nodes[entry.number].clearance;
            double cost = entry.key + length / (room * room);

            if (cost < marks[next].cost) {
                marks[next] = (Mark){.cost = cost,
                                     .distance = marks[entry.number].distance + length,
                                     .parent = entry.number};
                vs_heap_push(heap, cost, next);
            }
        }
    }
}

/* Sight spreads from node to node, so that it never passes through a wall. */
static void mark_seen(Search *search, const Way *way)
{
    g_autoptr(GArray) heap = vs_heap_new();
    Mark *marks = search->marks;

    for (guint step = way->fork; step < way->nodes->len; step++) {
        gint32 node = node_of(way, step);
        float sight = SIGHT * search->nodes[node].clearance + 2 * search->spacing;

        marks[node].sight = MAX(marks[node].sight, sight);
        vs_heap_push(heap, -marks[node].sight, node);
    }
    for (VsHeapEntry entry; vs_heap_pop(heap, &entry);) {
        for (int j = 0; entry.key == -marks[entry.number].sight && j < VS_NEIGHBOURS; j++) {
            gint32 next = search->nodes[entry.number].neighbours[j];

            if (next == VS_NO_NODE)
                continue;

            float sight = marks[entry.number].sight - step_length(search, entry.number, next);

            if (sight > marks[next].sight) {
                marks[next].sight = sight;
                vs_heap_push(heap, -sight, next);
            }
        }
    }
}

/* The step at which a way has come clear of its `end`, from which it goes on by `stride`. */
static guint back_off(const Search *search, const Way *way, guint end, int stride)
{
    guint step = end;

    for (guint i = 0; i < way->nodes->len / 3; i++, step += stride) {
        gint32 node = node_of(way, step);

        if (step_length(search, node, node_of(way, end)) > MARGIN * search->nodes[node].clearance)
            break;
    }
    return step;
}

static Way trace(const Search *search, gint32 end)
{
    Way way = {.nodes = g_array_new(FALSE, FALSE, sizeof(gint32))};

    for (gint32 node = end; node != VS_NO_NODE; node = search->marks[node].parent)
        g_array_prepend_val(way.nodes, node);
    while (way.fork + 1 < way.nodes->len && search->marks[node_of(&way, way.fork + 1)].on_way)
        way.fork++;
    way.last = back_off(search, &way, way.nodes->len - 1, -1);
    return way;
}

/* A pouch or a corner is no branch: the way into it does not leave the room around its fork. */
static gboolean is_branch(const Search *search, const Way *way)
{
    if (way->last <= way->fork)
        return FALSE;

    gint32 last = node_of(way, way->last);

    for (guint step = 0; step <= way->fork; step++) {
        gint32 node = node_of(way, step);

        if (search->nodes[node].clearance + search->spacing > step_length(search, node, last))
            return FALSE;
    }
    return TRUE;
}

static void find_ways(Search *search, gint32 root)
{
    g_autoptr(GArray) furthest = vs_heap_new();

    g_array_set_size(search->ways, 0);
    mark_from(search, root);
    for (guint i = 0; i < search->count; i++)
        vs_heap_push(furthest, -search->marks[i].distance, (gint32)i);
    for (VsHeapEntry entry; vs_heap_pop(furthest, &entry);) {
        if (search->marks[entry.number].sight > 0)
            continue;

        Way way = trace(search, entry.number);

        mark_seen(search, &way);
        if (search->ways->len > 0 && !is_branch(search, &way)) {
            g_array_unref(way.nodes);
            continue;
        }
        for (guint step = 0; step < way.nodes->len; step++)
            search->marks[node_of(&way, step)].on_way = TRUE;
        g_array_append_val(search->ways, way);
    }
}

/* How likely the end of a way is the entrance. */
static float merit_of_end(const Search *search, const Way *way, const VsWall *wall, VsOrgan organ)
{
    gint32 end = node_of(way, way->last);
    float height = search->nodes[end].place[2], sum = 0;
    guint steps = MIN(way->last, (guint)(wall->calibre / search->spacing)) + 1;

    for (guint i = 0; i < steps; i++)
        sum += search->nodes[node_of(way, way->last - i)].clearance;

    float width = 2 * sum / steps / wall->calibre;

    /* A colon's thin ends are the appendix and the ileum. A trachea points up, if in doubt. */
    return organ == VS_ORGAN_COLON ? -height - 1000 * (width < 0.3f) : width + 0.001f * height;
}

/* The search starts inside, so its longest way leads to a true end. From there, every other end is
 * that of a way. */
static gint32 find_entrance(Search *search, const VsWall *wall, VsOrgan organ)
{
    gint32 entrance = 0;
    float best = -INFINITY;

    for (int round = 0; round < 2; round++) {
        find_ways(search, entrance);
        for (guint i = 0; i < (round ? search->ways->len : 1); i++) {
            const Way *way = &g_array_index(search->ways, Way, i);
            float merit = merit_of_end(search, way, wall, organ);

            if (merit > best) {
                best = merit;
                entrance = node_of(way, way->nodes->len - 1);
            }
        }
    }
    return entrance;
}

/* Averages the lattice's steps away, but stays well inside the empty ball around the node. */
static VsWaypoint smooth_at(const Search *search, const Way *way, guint step)
{
    const VsCavityNode *node = &search->nodes[node_of(way, step)];
    float here = search->marks[node_of(way, step)].distance;
    float width = MAX(node->clearance, 3 * search->spacing), total = 0, clearance = 0;
    guint reach = (guint)(2.5f * width / search->spacing);
    VsVec shift = {0};

    for (guint i = MAX(step, way->first + reach) - reach; i <= MIN(step + reach, way->last); i++) {
        const VsCavityNode *other = &search->nodes[node_of(way, i)];
        float weight = vs_bell(search->marks[node_of(way, i)].distance, here, width);

        shift += (other->place - node->place) * weight;
        clearance += other->clearance * weight;
        total += weight;
    }
    return (VsWaypoint){.place = node->place + vs_limit(shift / total, 0.5f * node->clearance),
                        .clearance = clearance / total};
}

static VsRoute *make_route(const Search *search, const Way *way)
{
    VsRoute *route = g_new0(VsRoute, 1);
    guint count = way->last - way->first + 1;
    VsVec up = vs_vec(0.001f, -1, 0.002f); /* the patient's front */

    route->waypoints = g_array_sized_new(FALSE, FALSE, sizeof(VsWaypoint), count);

    VsWaypoint *points = (gpointer)g_array_set_size(route->waypoints, count)->data;

    for (guint i = 0; i < count; i++)
        points[i] = smooth_at(search, way, way->first + i);
    for (guint i = 0; i < count; i++) {
        VsVec before = points[i ? i - 1 : 0].place, after = points[MIN(i + 1, count - 1)].place;

        points[i].up = up = vs_across(up, vs_unit(after - before));
        points[i].distance = route->length += vs_length(points[i].place - before);
        if (way->first + i <= way->fork)
            route->fork = route->length;
    }
    return route;
}

static void free_route(gpointer route)
{
    g_array_unref(((VsRoute *)route)->waypoints);
    g_free(route);
}

static void clear_way(gpointer way)
{
    g_array_unref(((Way *)way)->nodes);
}

static float spacing_of(const Search *search)
{
    float least = INFINITY;

    for (guint i = 1; i < MIN(search->count, VS_NEIGHBOURS); i++)
        least = MIN(least, step_length(search, 0, (gint32)i));
    return least;
}

GPtrArray *vs_routes_find(const VsWall *wall, VsOrgan organ, float radius, const VsVec *start,
                          GError **error)
{
    g_autoptr(GArray) cavity = vs_cavity_find(wall, radius, start, error);

    if (!cavity)
        return NULL;

    g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(Way));
    Search search = {(gpointer)cavity->data, cavity->len, 0, g_new0(Mark, cavity->len), ways};
    g_autoptr(GPtrArray) routes = g_ptr_array_new_with_free_func(free_route);

    g_array_set_clear_func(ways, clear_way);
    search.spacing = spacing_of(&search);
    find_ways(&search, start ? 0 : find_entrance(&search, wall, organ));
    for (guint i = 0; i < ways->len; i++) {
        Way *way = &g_array_index(ways, Way, i);

        way->first = start ? 0 : back_off(&search, way, 0, 1);
        if (way->first < way->last)
            g_ptr_array_add(routes, make_route(&search, way));
    }
    g_free(search.marks);
    if (routes->len > 0)
        return g_steal_pointer(&routes);
    vs_fail(error, VS_ERROR_BAD_INPUT, _("The scope has no room to move in it"));
    return NULL;
}

VsWaypoint vs_route_at(const VsRoute *route, float distance)
{
    const VsWaypoint *points = (gpointer)route->waypoints->data;
    guint low = 0, high = route->waypoints->len - 1;

    if (distance >= route->length) {
        VsWaypoint end = points[high];
        VsVec ahead = vs_unit(end.place - points[high - MIN(high, 4)].place);

        end.place += ahead * (distance - route->length);
        return end;
    }
    while (high - low > 1) {
        guint middle = (low + high) / 2;

        *(points[middle].distance <= distance ? &low : &high) = middle;
    }

    const VsWaypoint *a = &points[low], *b = &points[high];
    float share = (distance - a->distance) / (b->distance - a->distance);

    return (VsWaypoint){vs_mix(a->place, b->place, share), vs_mix(a->up, b->up, share),
                        a->clearance + (b->clearance - a->clearance) * share, distance};
}
