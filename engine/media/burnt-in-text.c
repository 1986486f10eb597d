/* Ink is whatever is thin and stands out from both of its sides. Glints and vessels are ink too, so
 * what tells text is its order: marks of one height, side by side on one level line. */
#include "engine/media/burnt-in-text.h"

#include <math.h>
#include <stdlib.h>

enum {
    SMALLEST = 5, /* pixels of height, below which nothing can be read */
    WIDEST = 12,  /* heights: a word that has run together, but not a rule or an edge */
    MOST_MARKS = 5000,
    BLOCK_GAP = 4, /* heights of a letter between lines that belong together */
    BLACK = 32,
    FLAT = 6, /* levels by which a black border varies */
};

/* Small letters run together at a low threshold, and faint ones fall apart at a high one. */
static const int thresholds[] = {40, 70, 110, 160};

typedef struct {
    int left, top, right, bottom; /* the last two lie outside */
    int area;
    int strength; /* its highest contrast */
} Mark;

static void keep_lower(guint8 *restrict values, const guint8 *restrict others, gsize count)
{
    for (gsize i = 0; i < count; i++)
        values[i] = MIN(values[i], others[i]);
}

/* Each value becomes the least of those within `reach` steps. `spare` is as long as `values`. */
static void erode_line(guint8 *values, guint8 *spare, gsize length, gsize step, int reach)
{
    for (int done = 0; done < reach;) {
        int more = MIN(done + 1, reach - done);
        gsize shift = MIN(more * step, length);

        memcpy(spare, values, length);
        keep_lower(values, spare + shift, length - shift);
        keep_lower(values + shift, spare, length - shift);
        done += more;
    }
}

static void erode_and_invert(guint8 *values, guint8 *spare, gsize row, gsize area, int reach)
{
    for (gsize start = 0; start + row <= area; start += row)
        erode_line(values + start, spare, row, 1, reach);
    erode_line(values, spare, area, row, reach);
    for (gsize i = 0; i < area; i++)
        values[i] = ~values[i];
}

/* By how much each pixel is lighter, or darker, than the picture without its thin parts. Channels
 * are taken apart, since the gaps between green letters are ink in red. */
static guint8 *measure_ink(const VsImage *image, int channel, gboolean dark)
{
    VsSize size = {image->width, image->height};
    gsize area = (gsize)size.width * size.height;
    guint8 *ground = g_malloc(area), *ink = g_malloc(area), flip = dark ? 255 : 0;
    const guint8 *values = image->pixels + channel;
    int reach = MAX(MIN(size.width, size.height) / 60, 4);

    for (gsize i = 0; i < area; i++)
        ground[i] = values[i * 3] ^ flip;
    erode_and_invert(ground, ink, size.width, area, reach);
    erode_and_invert(ground, ink, size.width, area, reach);
    for (gsize i = 0; i < area; i++)
        ink[i] = (values[i * 3] ^ flip) - ground[i];
    g_free(ground);
    return ink;
}

/* Takes the ink that is connected to `seed` out of `ink`. */
static Mark lift_mark(guint8 *ink, VsSize size, int seed, int threshold, GArray *stack)
{
    Mark mark = {size.width, size.height, 0, 0, 0, ink[seed]};

    ink[seed] = 0;
    g_array_append_val(stack, seed);
    while (stack->len > 0) {
        int at = g_array_index(stack, int, stack->len - 1);
        int x = at % size.width, y = at / size.width;

        g_array_set_size(stack, stack->len - 1);
        mark.left = MIN(mark.left, x);
        mark.top = MIN(mark.top, y);
        mark.right = MAX(mark.right, x + 1);
        mark.bottom = MAX(mark.bottom, y + 1);
        mark.area++;
        for (int row = MAX(y - 1, 0); row <= MIN(y + 1, size.height - 1); row++) {
            for (int column = MAX(x - 1, 0); column <= MIN(x + 1, size.width - 1); column++) {
                int next = row * size.width + column;

                if (ink[next] >= threshold) {
                    mark.strength = MAX(mark.strength, ink[next]);
                    ink[next] = 0;
                    g_array_append_val(stack, next);
                }
            }
        }
    }
    return mark;
}

static int height_of(const Mark *mark)
{
    return mark->bottom - mark->top;
}

static int compare_lefts(gconstpointer a, gconstpointer b)
{
    return ((const Mark *)a)->left - ((const Mark *)b)->left;
}

/* What is long and nearly empty is a vessel or a thread. */
static gboolean could_be_letters(const Mark *mark, int tallest)
{
    int width = mark->right - mark->left, height = height_of(mark);

    return height >= SMALLEST && height <= tallest && width <= WIDEST * height &&
           (width <= 2 * height || mark->area * 4 >= width * height);
}

/* From left to right. */
static GArray *find_marks(const guint8 *ink, VsSize size, int threshold)
{
    int area = size.width * size.height, tallest = MAX(MIN(size.width, size.height) / 7, 16);
    guint8 *left = g_memdup2(ink, area);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(int));
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));

    for (int seed = 0; seed < area; seed++) {
        if (left[seed] < threshold)
            continue;

        Mark mark = lift_mark(left, size, seed, threshold, stack);

        if (could_be_letters(&mark, tallest))
            g_array_append_val(marks, mark);
    }
    g_free(left);
    g_array_sort(marks, compare_lefts);
    return marks;
}

static void include(Mark *whole, const Mark *part)
{
    whole->left = MIN(whole->left, part->left);
    whole->top = MIN(whole->top, part->top);
    whole->right = MAX(whole->right, part->right);
    whole->bottom = MAX(whole->bottom, part->bottom);
}

/* How many strokes a level line through the mark meets, at best. A glint has one. */
static int count_strokes(const guint8 *ink, int width, const Mark *mark, int threshold)
{
    int most = 0;

    for (int y = mark->top; y < mark->bottom; y++) {
        const guint8 *row = ink + (gsize)y * width;
        int strokes = 0;

        for (int x = mark->left; x < mark->right; x++)
            strokes += row[x] >= threshold && (x == mark->left || row[x - 1] < threshold);
        most = MAX(most, strokes);
    }
    return most;
}

typedef struct {
    const VsImage *image, *spread;
    const guint8 *ink;
    int threshold;
    GArray *marks;
} Search;

typedef struct {
    Mark extent;
    int height; /* of its first mark */
    int marks;
    int standing; /* marks on its baseline */
    int level;    /* marks that have its top too */
    int shaped;   /* marks with more than one stroke */
    int strokes;
} Line;

/* Follows the marks that lie beside mark `first`. */
static Line follow_line(const Search *search, guint first)
{
    const Mark *marks = (const Mark *)search->marks->data, *start = &marks[first];
    Line line = {.extent = *start, .height = height_of(start)};
    int slack = MAX(line.height / 12, 1);

    for (guint i = first;
         i < search->marks->len && marks[i].left <= line.extent.right + 2 * line.height; i++) {
        const Mark *mark = &marks[i];
        int own = height_of(mark), width = mark->right - mark->left;
        int shared = MIN(mark->bottom, start->bottom) - MAX(mark->top, start->top);
        gboolean stands = abs(mark->bottom - start->bottom) <= slack;
        gboolean hangs = abs(mark->top - start->top) <= slack;

        if (shared * 2 <= MAX(own, line.height) ||
            abs(mark->strength - start->strength) * 2 > MAX(mark->strength, start->strength))
            continue;
        line.marks++;
        if (!stands && !hangs)
            continue;

        int strokes = count_strokes(search->ink, search->image->width, mark, search->threshold);

        include(&line.extent, mark);
        line.strokes += strokes;
        line.standing += stands;
        line.level += stands && hangs;
        line.shaped += strokes >= 2 && mark->area * 5 >= own * width && width * 3 >= own;
    }
    return line;
}

typedef struct {
    int pixels, inked, darkest, lightest;
} Surroundings;

/* The rows just above and below. */
static Surroundings look_around(const Search *search, const Mark *extent)
{
    const VsImage *image = search->image;
    int gap = MAX(height_of(extent) / 8, 1), rows[] = {extent->top - 1 - gap, extent->bottom + gap};
    Surroundings around = {.darkest = 255};

    for (int side = 0; side < 2; side++) {
        for (int x = extent->left;
             rows[side] >= 0 && rows[side] < image->height && x < extent->right; x++) {
            gsize at = (gsize)rows[side] * image->width + x;

            around.pixels++;
            around.inked += search->ink[at] >= search->threshold / 2;
            around.darkest = MIN(around.darkest, image->pixels[at * 3]);
            around.lightest = MAX(around.lightest, image->pixels[at * 3]);
        }
    }
    return around;
}

/* Whether the ink changes far less through the video than it stands out. */
static gboolean is_steady(const Search *search, const Mark *extent)
{
    int inked = 0, steady = 0;

    for (int y = extent->top; y < extent->bottom; y++) {
        for (int x = extent->left; x < extent->right; x++) {
            gsize at = (gsize)y * search->image->width + x;
            const guint8 *spread = search->spread->pixels + at * 3;

            inked += search->ink[at] >= search->threshold;
            steady += search->ink[at] >= search->threshold &&
                      spread[0] + spread[1] + spread[2] <= search->ink[at];
        }
    }
    return steady * 3 >= inked;
}

static gboolean could_be_text(const Line *line)
{
    return line->shaped >= 1 && line->strokes >= 3 && (line->standing >= 2 || line->strokes >= 5);
}

/* Little is asked of ink on a black border, or over a scene that moves under it. */
static gboolean is_text(const Search *search, const Line *line)
{
    Surroundings around = look_around(search, &line->extent);
    gboolean on_black = around.lightest <= BLACK && around.lightest - around.darkest <= FLAT;
    /* Big glints and instruments' teeth come in rows more easily than small ones. */
    int fewest = line->height * 20 > MIN(search->image->width, search->image->height) ? 4 : 3;

    if ((on_black && line->strokes >= 4) || (search->spread && is_steady(search, &line->extent)))
        return TRUE;
    return around.inked * 10 <= around.pixels && line->shaped >= 3 && line->standing >= 4 &&
           line->level >= fewest && line->shaped * 2 >= line->standing &&
           line->standing * 3 >= line->marks * 2;
}

/* Takes in what else lies on the line: a short word, or what is left of digits that change. */
static void extend_line(const GArray *marks, Mark *extent)
{
    Mark core = *extent;
    int height = height_of(extent);

    for (int way = 0; way < 2; way++) {
        for (guint i = 0; i < marks->len; i++) {
            const Mark *mark = &g_array_index(marks, Mark, way ? marks->len - 1 - i : i);

            if (mark->top >= core.top - height / 3 && mark->bottom <= core.bottom + height / 3 &&
                mark->strength * 3 >= core.strength * 2 &&
                mark->left <= extent->right + 2 * height &&
                mark->right >= extent->left - 2 * height)
                include(extent, mark);
        }
    }
}

static gboolean touch(const Mark *a, const Mark *b)
{
    return a->left <= b->right + 1 && b->left <= a->right + 1 && a->top <= b->bottom + 1 &&
           b->top <= a->bottom + 1;
}

/* The margin holds outlines and accents, and at the ends the last digits of a clock. */
static void add_line(GArray *lines, Mark line, VsSize size)
{
    int height = height_of(&line), above = height / 3 + 2, beside = height * 2;
    Mark box = {.left = MAX(line.left - beside, 0),
                .top = MAX(line.top - above, 0),
                .right = MIN(line.right + beside, size.width),
                .bottom = MIN(line.bottom + above, size.height)};

    for (guint i = 0; i < lines->len;) {
        if (touch(&box, &g_array_index(lines, Mark, i))) {
            include(&box, &g_array_index(lines, Mark, i));
            g_array_remove_index(lines, i);
            i = 0;
        } else {
            i++;
        }
    }
    g_array_append_val(lines, box);
}

/* Whether `line` is set like the text of `sure`, and close to it. */
static gboolean belongs_with(const Line *line, const Line *sure)
{
    const Mark *a = &line->extent, *b = &sure->extent;
    int reach = BLOCK_GAP * sure->height;

    return line->height * 2 <= sure->height * 3 && sure->height * 2 <= line->height * 3 &&
           a->strength * 2 >= b->strength && a->left <= b->right + reach &&
           b->left <= a->right + reach && a->top <= b->bottom + reach &&
           b->top <= a->bottom + reach;
}

/* A block of text has short and crowded lines too, which are known by the others. */
static void adopt_neighbours(GArray *sure, GArray *doubtful)
{
    for (guint i = 0; i < sure->len; i++) {
        for (guint j = doubtful->len; j-- > 0;) {
            if (belongs_with(&g_array_index(doubtful, Line, j), &g_array_index(sure, Line, i))) {
                g_array_append_val(sure, g_array_index(doubtful, Line, j));
                g_array_remove_index_fast(doubtful, j);
            }
        }
    }
}

static void sort_lines(const Search *search, GArray *sure, GArray *doubtful)
{
    for (guint i = 0; i < search->marks->len; i++) {
        Line line = follow_line(search, i);

        if (!could_be_text(&line))
            continue;
        if (is_text(search, &line)) {
            extend_line(search->marks, &line.extent);
            g_array_append_val(sure, line);
        } else if (search->threshold > thresholds[0] && line.standing * 3 >= line.marks * 2) {
            g_array_append_val(doubtful, line);
        }
    }
}

static void find_lines(const VsImage *image, const VsImage *spread, int channel, gboolean dark,
                       GArray *lines)
{
    g_autoptr(GArray) sure = g_array_new(FALSE, FALSE, sizeof(Line));
    g_autoptr(GArray) doubtful = g_array_new(FALSE, FALSE, sizeof(Line));
    VsSize size = {image->width, image->height};
    guint8 *ink = measure_ink(image, channel, dark);

    for (gsize level = 0; level < G_N_ELEMENTS(thresholds); level++) {
        g_autoptr(GArray) marks = find_marks(ink, size, thresholds[level]);

        /* So many are noise, in which a search would be slow and find what is not there. */
        if (marks->len <= MOST_MARKS)
            sort_lines(&(Search){image, spread, ink, thresholds[level], marks}, sure, doubtful);
    }
    g_free(ink);
    adopt_neighbours(sure, doubtful);
    for (guint i = 0; i < sure->len; i++)
        add_line(lines, g_array_index(sure, Line, i).extent, size);
}

GArray *vs_text_find(const VsImage *image, const VsImage *spread)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Mark));
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(VsBox));

    for (int channel = 0; channel < 3; channel++) {
        find_lines(image, spread, channel, FALSE, lines);
        find_lines(image, spread, channel, TRUE, lines);
    }
    for (guint i = 0; i < lines->len; i++) {
        const Mark *line = &g_array_index(lines, Mark, i);
        VsBox box = {line->left, line->top, line->right - line->left, height_of(line)};

        g_array_append_val(boxes, box);
    }
    return boxes;
}

/* The four pixels just outside the box, in line with this one, count by their nearness. */
static void paint_pixel(VsImage *image, VsBox box, int x, int y)
{
    const int around[4][2] = {
        {box.x - 1, y}, {box.x + box.width, y}, {x, box.y - 1}, {x, box.y + box.height}};
    float sums[3] = {0}, total = 0;

    for (int i = 0; i < 4; i++) {
        int column = around[i][0], row = around[i][1];

        if (column < 0 || row < 0 || column >= image->width || row >= image->height)
            continue;

        float distance = (float)(abs(column - x) + abs(row - y)),
              weight = 1 / (distance * distance);

        total += weight;
        for (int c = 0; c < 3; c++)
            sums[c] += weight * (float)image->pixels[((gsize)row * image->width + column) * 3 + c];
    }
    for (int c = 0; c < 3; c++)
        image->pixels[((gsize)y * image->width + x) * 3 + c] =
            total > 0 ? (guint8)lrintf(sums[c] / total) : 0;
}

void vs_text_paint_out(VsImage *image, const GArray *boxes)
{
    for (guint i = 0; i < boxes->len; i++) {
        VsBox box = g_array_index(boxes, VsBox, i);

        for (int y = box.y; y < box.y + box.height; y++)
            for (int x = box.x; x < box.x + box.width; x++)
                paint_pixel(image, box, x, y);
    }
}
