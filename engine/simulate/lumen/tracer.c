/* A tree of boxes with four children to a node and four triangles to a leaf, one in each lane. */
#include "engine/simulate/lumen/tracer.h"

/* Below MIDDLE_LEVELS, splits are into halves, which bounds the depth and so the stack. */
enum { LANES = 4, MIDDLE_LEVELS = 24, STACK = 3 * (MIDDLE_LEVELS + 16) + 1 };
/* Triangles overlap by this share of their size, so that no ray slips between two. */
static const float OVERLAP = 1e-4f;

typedef struct {
    VsVec sides[2][3];      /* the low and the high one, along each axis */
    gint32 children[LANES]; /* a node's number, or -1 less a leaf's */
} Node;

typedef struct {
    VsVec first[3], to_second[3], to_third[3];
    guint32 triangles[LANES];
} Leaf;

struct VsTracer {
    GArray *nodes, *leaves;
};

typedef struct {
    float centre[3];
    guint32 triangle;
} Item;

typedef struct {
    Item *items;
    guint count;
} Range;

/* Leaves the part that is below the middle in `range`, and returns the rest. */
static Range split(Range *range, int level)
{
    VsBounds bounds = VS_NO_BOUNDS;
    Item *items = range->items;
    guint count = range->count, below = 0;

    if (count <= LANES)
        return (Range){0};
    for (guint i = 0; i < count; i++)
        vs_bounds_add(&bounds, vs_vec(items[i].centre[0], items[i].centre[1], items[i].centre[2]));

    int axis = vs_longest_axis(bounds.high - bounds.low);
    float middle = (bounds.low[axis] + bounds.high[axis]) / 2;

    for (guint i = 0; i < count; i++) {
        Item item = items[i];

        items[i] = items[below];
        items[below] = item;
        below += item.centre[axis] < middle;
    }
    range->count = below == 0 || below == count || level > MIDDLE_LEVELS ? count / 2 : below;
    return (Range){items + range->count, count - range->count};
}

static gint32 add_leaf(VsTracer *tracer, const VsMesh *mesh, Range range, VsBounds *bounds)
{
    Leaf leaf;

    for (guint lane = 0; lane < LANES; lane++) {
        guint32 triangle = leaf.triangles[lane] = range.items[lane % range.count].triangle;
        VsVec first = vs_mesh_corner(mesh, triangle, 0);

        for (int i = 0; i < 3; i++) {
            leaf.first[i][lane] = first[i];
            leaf.to_second[i][lane] = vs_mesh_corner(mesh, triangle, 1)[i] - first[i];
            leaf.to_third[i][lane] = vs_mesh_corner(mesh, triangle, 2)[i] - first[i];
            vs_bounds_add(bounds, vs_mesh_corner(mesh, triangle, i));
        }
    }

    VsVec sides = bounds->high - bounds->low;

    bounds->low -= OVERLAP * vs_length(sides);
    bounds->high += OVERLAP * vs_length(sides);
    return -(gint32)g_array_append_val(tracer->leaves, leaf)->len;
}

static gint32 add_node(VsTracer *tracer, const VsMesh *mesh, Range range, int level,
                       VsBounds *bounds)
{
    gint32 number = (gint32)tracer->nodes->len;
    Range parts[LANES] = {range};
    Node node = {0};

    g_array_append_val(tracer->nodes, node);
    parts[2] = split(&parts[0], level);
    parts[1] = split(&parts[0], level);
    parts[3] = split(&parts[2], level);
    for (int lane = 0; lane < LANES; lane++) {
        VsBounds box = VS_NO_BOUNDS;

        if (parts[lane].count > LANES)
            node.children[lane] = add_node(tracer, mesh, parts[lane], level + 1, &box);
        else if (parts[lane].count > 0)
            node.children[lane] = add_leaf(tracer, mesh, parts[lane], &box);
        for (int axis = 0; axis < 3; axis++) {
            node.sides[0][axis][lane] = box.low[axis];
            node.sides[1][axis][lane] = box.high[axis];
        }
        *bounds = (VsBounds){vs_least(bounds->low, box.low), vs_most(bounds->high, box.high)};
    }
    g_array_index(tracer->nodes, Node, number) = node;
    return number;
}

VsTracer *vs_tracer_new(const VsMesh *mesh)
{
    VsTracer *tracer = g_new(VsTracer, 1);
    Range all = {g_new(Item, mesh->triangles->len), mesh->triangles->len};
    VsBounds bounds = VS_NO_BOUNDS;

    for (guint i = 0; i < all.count; i++) {
        VsVec sum = vs_mesh_corner(mesh, i, 0) + vs_mesh_corner(mesh, i, 1);

        sum += vs_mesh_corner(mesh, i, 2);
        all.items[i] = (Item){{sum[0], sum[1], sum[2]}, i};
    }
    tracer->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    tracer->leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));
    add_node(tracer, mesh, all, 0, &bounds);
    g_free(all.items);
    return tracer;
}

void vs_tracer_free(VsTracer *tracer)
{
    g_array_unref(tracer->nodes);
    g_array_unref(tracer->leaves);
    g_free(tracer);
}

/* What a search has yet to visit. */
typedef struct {
    struct {
        gint32 child;
        float distance;
    } entries[STACK];
    int count;
} Stack;

static inline void start_at_root(Stack *stack)
{
    stack->entries[0].child = 0;
    stack->entries[0].distance = 0;
    stack->count = 1;
}

/* Pushes the children that are nearer than `limit`, with the nearest on top. */
static inline void push_children(Stack *stack, const Node *node, VsVec distances, float limit)
{
    int bottom = stack->count;

    for (int lane = 0; lane < LANES; lane++) {
        if (!(distances[lane] < limit))
            continue;

        int place = stack->count++;

        for (; place > bottom && stack->entries[place - 1].distance < distances[lane]; place--)
            stack->entries[place] = stack->entries[place - 1];
        stack->entries[place].child = node->children[lane];
        stack->entries[place].distance = distances[lane];
    }
}

static inline gboolean pop(Stack *stack, float limit, gint32 *child)
{
    while (stack->count > 0) {
        *child = stack->entries[--stack->count].child;
        if (stack->entries[stack->count].distance < limit)
            return TRUE;
    }
    return FALSE;
}

static inline VsVec dot_lanes(const VsVec a[3], const VsVec b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross_lanes(const VsVec a[3], const VsVec b[3], VsVec product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/* Cramer's rule, in Möller and Trumbore's arrangement. */
static inline void hit_leaf(const Leaf *leaf, VsVec origin, const VsVec direction[3], VsHit *hit)
{
    const VsVec offset[3] = {origin[0] - leaf->first[0], origin[1] - leaf->first[1],
                             origin[2] - leaf->first[2]};
    VsVec p[3], q[3];

    cross_lanes(direction, leaf->to_third, p);
    cross_lanes(offset, leaf->to_second, q);

    VsVec scale = 1 / dot_lanes(leaf->to_second, p);
    VsVec second = dot_lanes(offset, p) * scale, third = dot_lanes(direction, q) * scale;
    VsVec distance = dot_lanes(leaf->to_third, q) * scale;
    VsLanes met = (second >= -OVERLAP) & (third >= -OVERLAP) & (second + third <= 1 + OVERLAP) &
                  (distance > 0);

    for (int lane = 0; lane < LANES; lane++)
        if (met[lane] && distance[lane] < hit->distance)
            *hit = (VsHit){distance[lane], leaf->triangles[lane], second[lane], third[lane]};
}

VsHit vs_tracer_cast(const VsTracer *tracer, VsVec origin, VsVec direction)
{
    const VsVec spread[3] = {vs_all(direction[0]), vs_all(direction[1]), vs_all(direction[2])};
    const VsVec slowness = 1 / vs_select(direction == 0, vs_all(1e-20f), direction);
    const int facing[3] = {slowness[0] < 0, slowness[1] < 0, slowness[2] < 0};
    VsHit hit = {.distance = INFINITY};
    Stack stack;

    start_at_root(&stack);
    for (gint32 child; pop(&stack, hit.distance, &child);) {
        if (child < 0) {
            hit_leaf(&g_array_index(tracer->leaves, Leaf, -1 - child), origin, spread, &hit);
            continue;
        }

        const Node *node = &g_array_index(tracer->nodes, Node, child);
        VsVec enter = vs_all(0), leave = vs_all(INFINITY);

#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            enter = vs_most(enter, (node->sides[facing[i]][i] - origin[i]) * slowness[i]);
            leave = vs_least(leave, (node->sides[!facing[i]][i] - origin[i]) * slowness[i]);
        }
        push_children(&stack, node, vs_select(enter <= leave, enter, vs_all(INFINITY)),
                      hit.distance);
    }
    return hit;
}

/* Shortens each lane of `way` to the way from a segment to `offset`, if that is shorter. */
static inline void try_edge(const VsVec offset[3], const VsVec run[3], VsVec way[3])
{
    VsVec share = dot_lanes(offset, run) / dot_lanes(run, run), other[3];

    share = vs_least(vs_most(share, vs_all(0)), vs_all(1));
    for (int i = 0; i < 3; i++)
        other[i] = offset[i] - run[i] * share;

    VsLanes shorter = dot_lanes(other, other) < dot_lanes(way, way);

    for (int i = 0; i < 3; i++)
        way[i] = vs_select(shorter, other[i], way[i]);
}

/* The shortest way from each of a leaf's triangles to `point`: from its inside or from an edge. */
static inline void find_ways(const Leaf *leaf, VsVec point, VsVec way[3])
{
    VsVec offset[3], from_second[3], far_edge[3], normal[3], p[3];

    for (int i = 0; i < 3; i++) {
        offset[i] = point[i] - leaf->first[i];
        from_second[i] = offset[i] - leaf->to_second[i];
        far_edge[i] = leaf->to_third[i] - leaf->to_second[i];
    }
    cross_lanes(leaf->to_second, leaf->to_third, normal);
    cross_lanes(normal, offset, p);

    VsVec scale = 1 / dot_lanes(normal, normal), height = dot_lanes(offset, normal) * scale;
    VsVec second = dot_lanes(leaf->to_third, p) * scale;
    VsVec third = -dot_lanes(leaf->to_second, p) * scale;
    VsLanes above = (second >= 0) & (third >= 0) & (second + third <= 1);

    for (int i = 0; i < 3; i++)
        way[i] = vs_select(above, normal[i] * height, offset[i]);
    try_edge(offset, leaf->to_second, way);
    try_edge(offset, leaf->to_third, way);
    try_edge(from_second, far_edge, way);
}

float vs_tracer_clearance(const VsTracer *tracer, VsVec point, float limit, VsVec *nearest)
{
    float least = limit * limit;
    gboolean found = FALSE;
    Stack stack;

    start_at_root(&stack);
    for (gint32 child; pop(&stack, least, &child);) {
        VsVec way[3];

        if (child >= 0) {
            const Node *node = &g_array_index(tracer->nodes, Node, child);

            for (int i = 0; i < 3; i++)
                way[i] = vs_most(vs_most(node->sides[0][i] - point[i], vs_all(0)),
                                 point[i] - node->sides[1][i]);
            push_children(&stack, node, dot_lanes(way, way), least);
            continue;
        }
        find_ways(&g_array_index(tracer->leaves, Leaf, -1 - child), point, way);

        VsVec squares = dot_lanes(way, way);

        for (int lane = 0; lane < LANES; lane++) {
            if (squares[lane] < least) {
                least = squares[lane];
                found = TRUE;
                if (nearest)
                    *nearest = point - vs_vec(way[0][lane], way[1][lane], way[2][lane]);
            }
        }
    }
    return found ? sqrtf(least) : limit;
}
