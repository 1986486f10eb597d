/* The border is the dark, flat colour that the frame's corners share, and it ends in a step, where
 * dark tissue fades. The work is done on a grid of small cells. */
#include "engine/media/field-of-view.h"

#include <math.h>
#include <stdlib.h>

enum {
    CELLS_ALONG = 214,
    NOISE = 12,    /* levels by which a border differs from its own colour */
    STEP = 28,     /* how far the picture is from that colour just behind a border */
    DARK = 40,     /* a border may have any tint up to this level */
    LIGHTEST = 96, /* and is grey up to this one */
    MARGIN = 2,    /* cells given up to the blur and glow of the rim */
    INSET = 6,     /* pixels */
    SMALLEST_SIDE = 32,
    SMALLEST_SHARE = 8, /* a box under an eighth of the frame across is a glint in the dark */
};

typedef struct {
    guint8 contrast; /* mean distance from the border's colour */
    guint8 border;
    int region; /* of cells well away from any border, from 1; or 0 */
} Cell;

typedef struct {
    int cell_size, columns, rows;
    Cell *cells;
} Grid;

typedef struct {
    int first, last;
} Span;

static Cell *cell_at(const Grid *grid, int x, int y)
{
    gboolean inside = x >= 0 && y >= 0 && x < grid->columns && y < grid->rows;

    return inside ? &grid->cells[y * grid->columns + x] : NULL;
}

static inline int distance(const guint8 *a, const guint8 *b)
{
    int red = abs(a[0] - b[0]), green = abs(a[1] - b[1]), blue = abs(a[2] - b[2]);
    int larger = MAX(red, green);

    return MAX(larger, blue);
}

static void mean_color(const VsImage *image, VsBox box, guint8 *color)
{
    guint64 sums[3] = {0}, area = (guint64)box.width * box.height;

    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            for (int c = 0; c < 3; c++)
                sums[c] += image->pixels[((gsize)y * image->width + x) * 3 + c];
    for (int c = 0; c < 3; c++)
        color[c] = (guint8)((sums[c] + area / 2) / area);
}

/* Looks `inset` pixels in from each corner. */
static gboolean find_border_color(const VsImage *image, int inset, guint8 *color)
{
    int side = MAX(inset, 2), right = image->width - inset - side;
    int bottom = image->height - inset - side, best = 1;
    guint8 corners[4][3];

    for (int i = 0; i < 4; i++)
        mean_color(image, (VsBox){i % 2 ? right : inset, i / 2 ? bottom : inset, side, side},
                   corners[i]);
    for (int i = 0; i < 4; i++) {
        const guint8 *own = corners[i], grey[3] = {own[1], own[1], own[1]}, black[3] = {0};
        int alike = 0, sums[3] = {0};

        if (distance(own, black) > (distance(own, grey) <= NOISE / 2 ? LIGHTEST : DARK))
            continue;
        for (int j = 0; j < 4; j++) {
            if (distance(own, corners[j]) > NOISE)
                continue;
            alike++;
            for (int c = 0; c < 3; c++)
                sums[c] += corners[j][c];
        }
        for (int c = 0; alike > best && c < 3; c++)
            color[c] = (guint8)(sums[c] / alike);
        best = MAX(best, alike);
    }
    return best >= 2;
}

/* A fifth of a cell makes it border, so that the gaps in burnt-in text do. */
static void measure_cells(const VsImage *image, const guint8 *color, Grid *grid)
{
    int size = grid->cell_size;

    for (int i = 0; i < grid->columns * grid->rows; i++) {
        int left = i % grid->columns * size, top = i / grid->columns * size;
        int width = MIN(size, image->width - left), height = MIN(size, image->height - top);
        int sum = 0, alike = 0;

        for (int y = top; y < top + height; y++) {
            for (int x = left; x < left + width; x++) {
                int contrast = distance(image->pixels + ((gsize)y * image->width + x) * 3, color);

                sum += contrast;
                alike += contrast <= NOISE;
            }
        }
        grid->cells[i] = (Cell){sum / (width * height), alike * 5 >= width * height, 0};
    }
}

/* Walks in from every edge of the frame, and asks how the dark stretch ends. */
static gboolean ends_in_steps(const Grid *grid)
{
    static const int directions[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    int ends = 0, steps = 0;

    for (int side = 0; side < 4; side++) {
        int dx = directions[side][0], dy = directions[side][1];

        for (int line = 0; line < (dx ? grid->rows : grid->columns); line++) {
            int x = dx ? (dx < 0) * (grid->columns - 1) : line;
            int y = dy ? (dy < 0) * (grid->rows - 1) : line;
            const Cell *cell;
            int depth = 0;

            while ((cell = cell_at(grid, x + depth * dx, y + depth * dy)) && cell->border)
                depth++;
            if (depth > 0 && (cell = cell_at(grid, x + (depth + 1) * dx, y + (depth + 1) * dy))) {
                ends++;
                steps += cell->contrast >= STEP;
            }
        }
    }
    return steps > 0 && steps * 5 >= ends;
}

static gboolean is_clear(const Grid *grid, int x, int y)
{
    for (int dy = -MARGIN; dy <= MARGIN; dy++) {
        for (int dx = -MARGIN; dx <= MARGIN; dx++) {
            const Cell *cell = cell_at(grid, x + dx, y + dy);

            if (cell && cell->border)
                return FALSE;
        }
    }
    return TRUE;
}

/* Marks the clear cells that are connected to `seed`, and counts them. */
static guint flood(Grid *grid, int seed, GArray *queue)
{
    g_array_set_size(queue, 0);
    g_array_append_val(queue, seed);
    grid->cells[seed].region = seed + 1;
    for (guint next = 0; next < queue->len; next++) {
        int from = g_array_index(queue, int, next);

        for (int side = 0; side < 4; side++) {
            int x = from % grid->columns + (side == 0) - (side == 1);
            int y = from / grid->columns + (side == 2) - (side == 3);
            int index = y * grid->columns + x;
            Cell *cell = cell_at(grid, x, y);

            if (cell && !cell->region && is_clear(grid, x, y)) {
                cell->region = seed + 1;
                g_array_append_val(queue, index);
            }
        }
    }
    return queue->len;
}

/* The largest connected region, which leaves out text, logos and insets. 0 if there is none. */
static int find_picture(Grid *grid)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int));
    guint largest_size = 0;
    int largest = 0;

    for (int seed = 0; seed < grid->columns * grid->rows; seed++) {
        if (grid->cells[seed].region || !is_clear(grid, seed % grid->columns, seed / grid->columns))
            continue;

        guint size = flood(grid, seed, queue);

        if (size > largest_size) {
            largest = seed + 1;
            largest_size = size;
        }
    }
    return largest;
}

/* Whether the picture ends in a step at `x`, going outward by `dx`. */
static gboolean is_step(const Grid *grid, int x, int y, int dx)
{
    const Cell *cell;

    while ((cell = cell_at(grid, x, y)) && !cell->border)
        x += dx;
    cell = cell ? cell_at(grid, x - 2 * dx, y) : NULL;
    return cell && cell->contrast >= STEP;
}

/* A field of view is convex, so where a row fades into the dark, it reaches at least to any line
 * between the ends of a row above and a row below. Ends in steps stay: they are blacked-out insets.
 */
static int reach_into_dark(const int *ends, Span rows, int y, int outward)
{
    int reach = ends[y] * outward;

    for (int above = rows.first; above < y; above++) {
        for (int below = y + 1; below <= rows.last; below++) {
            int sum = (ends[above] * (below - y) + ends[below] * (y - above)) * outward;

            if (sum >= (reach + 1) * (below - above))
                reach = (int)floor((double)sum / (below - above));
        }
    }
    return reach * outward;
}

/* The first (`outward` -1) or last (1) column of the field of view in each row. */
static void find_ends(const Grid *grid, int picture, Span rows, int outward, int *ends)
{
    int seen[CELLS_ALONG] = {0};

    g_assert(rows.first >= 0 && rows.last < CELLS_ALONG);
    for (int y = rows.first; y <= rows.last; y++)
        for (int x = 0; x < grid->columns; x++)
            if (cell_at(grid, outward > 0 ? x : grid->columns - 1 - x, y)->region == picture)
                seen[y] = outward > 0 ? x : grid->columns - 1 - x;
    for (int y = rows.first; y <= rows.last; y++)
        ends[y] =
            is_step(grid, seen[y], y, outward) ? seen[y] : reach_into_dark(seen, rows, y, outward);
}

static VsBox largest_box(const Grid *grid, int picture)
{
    Span rows = {grid->rows, -1};
    int lefts[CELLS_ALONG] = {0}, rights[CELLS_ALONG] = {0};
    VsBox best = {0};

    for (int y = 0; y < grid->rows; y++)
        for (int x = 0; x < grid->columns; x++)
            if (grid->cells[y * grid->columns + x].region == picture)
                rows = (Span){MIN(rows.first, y), y};
    find_ends(grid, picture, rows, -1, lefts);
    find_ends(grid, picture, rows, 1, rights);
    for (int top = rows.first; top <= rows.last; top++) {
        Span span = {0, grid->columns - 1};

        for (int bottom = top; bottom <= rows.last; bottom++) {
            span = (Span){MAX(span.first, lefts[bottom]), MIN(span.last, rights[bottom])};

            VsBox box = {span.first, top, span.last - span.first + 1, bottom - top + 1};

            if (box.width * box.height > best.width * best.height)
                best = box;
        }
    }
    return best;
}

static gboolean find_view(const VsImage *image, int inset, VsBox *view)
{
    guint8 color[3];

    if (!find_border_color(image, inset, color))
        return FALSE;

    int size = (MAX(image->width, image->height) + CELLS_ALONG - 1) / CELLS_ALONG;
    Grid grid = {size, (image->width + size - 1) / size, (image->height + size - 1) / size, NULL};
    g_autofree Cell *cells = g_new0(Cell, (gsize)grid.columns * grid.rows);

    grid.cells = cells;
    measure_cells(image, color, &grid);

    int picture = ends_in_steps(&grid) ? find_picture(&grid) : 0;

    if (!picture)
        return FALSE;

    VsBox box = largest_box(&grid, picture);
    int x = box.x * size, y = box.y * size;

    *view = (VsBox){x, y, MIN(box.width * size, image->width - x),
                    MIN(box.height * size, image->height - y)};
    return MIN(view->width, view->height) * SMALLEST_SHARE >= MIN(image->width, image->height);
}

VsBox vs_field_of_view(const VsImage *image)
{
    VsBox view;

    /* Recorders tint the outermost pixels, so those are asked last, for a border that thin. */
    if (MIN(image->width, image->height) >= SMALLEST_SIDE &&
        (find_view(image, INSET, &view) || find_view(image, 0, &view)))
        return view;
    return (VsBox){0, 0, image->width, image->height};
}

gboolean vs_image_is_blank(const VsImage *image)
{
    enum { BLOCK = 16, BLOCK_NOISE = 3, PIXEL_NOISE = 2 * NOISE };
    int width = MIN(BLOCK, image->width), height = MIN(BLOCK, image->height);
    guint8 first[3], color[3];

    mean_color(image, (VsBox){0, 0, width, height}, first);
    for (gsize i = 0; i < (gsize)image->width * image->height; i++)
        if (distance(image->pixels + i * 3, first) > PIXEL_NOISE)
            return FALSE;
    for (int y = 0; y + height <= image->height; y += height) {
        for (int x = 0; x + width <= image->width; x += width) {
            mean_color(image, (VsBox){x, y, width, height}, color);
            if (distance(color, first) > BLOCK_NOISE)
                return FALSE;
        }
    }
    return TRUE;
}
