#include "app/distortion/regions.h"

#include "app/distortion/openings.h"

#include <glib/gi18n-lib.h>

/* Of the frame: a square of 25 pixels a side at 854x480. */
static const float SMALLEST_SHARE = 0.0015F;
/* A region is said to look like a class if this much of it does. */
static const float RESEMBLING_SHARE = 1 / 3.0F;

typedef struct {
    VsBadRegion region;
    guint first, count; /* its part of the search's `pixels` */
} Patch;

typedef struct {
    const VsDistortion *distortion;
    const guint8 *map;
    guint8 level;
    guint8 *reached;
    guint *pixels, count; /* all that were reached, patch after patch */
} Search;

static void reach(Search *search, guint pixel, guint8 label)
{
    if (search->reached[pixel] || search->map[pixel] < search->level ||
        search->distortion->labels[pixel] != label)
        return;
    search->reached[pixel] = TRUE;
    search->pixels[search->count++] = pixel;
}

static Patch flood(Search *search, guint start)
{
    const VsSize size = search->distortion->size;
    const guint8 label = search->distortion->labels[start];
    const guint first = search->count;

    reach(search, start, label);
    for (guint next = first; next < search->count; next++) {
        const int x = (int)search->pixels[next] % size.width;
        const int y = (int)search->pixels[next] / size.width;

        for (int row = MAX(y - 1, 0); row <= MIN(y + 1, size.height - 1); row++)
            for (int column = MAX(x - 1, 0); column <= MIN(x + 1, size.width - 1); column++)
                reach(search, row * size.width + column, label);
    }
    return (Patch){.region.label = label, .first = first, .count = search->count - first};
}

static guint8 find_resemblance(const Search *search, const Patch *patch)
{
    guint votes[VS_DISTORTION_NO_CLASS + 1] = {0};
    guint8 winner = VS_DISTORTION_NO_CLASS;

    for (guint i = patch->first; i < patch->first + patch->count; i++)
        votes[search->distortion->looks[search->pixels[i]]]++;
    votes[patch->region.label] = votes[VS_DISTORTION_NO_CLASS] = 0;
    for (int index = 0; index < VS_DISTORTION_NO_CLASS; index++)
        if (votes[index] > votes[winner])
            winner = index;
    return (float)votes[winner] >= RESEMBLING_SHARE * (float)patch->count ? winner
                                                                          : VS_DISTORTION_NO_CLASS;
}

static void describe(const Search *search, Patch *patch, VsSize frame)
{
    const VsSize size = search->distortion->size;
    int left = size.width, top = size.height, right = 0, bottom = 0;
    guint64 sum = 0;

    for (guint i = patch->first; i < patch->first + patch->count; i++) {
        const int pixel = (int)search->pixels[i];

        left = MIN(left, pixel % size.width);
        right = MAX(right, pixel % size.width + 1);
        top = MIN(top, pixel / size.width);
        bottom = MAX(bottom, pixel / size.width + 1);
        sum += search->map[pixel];
    }
    left = left * frame.width / size.width;
    top = top * frame.height / size.height;
    right = (right * frame.width + size.width - 1) / size.width;
    bottom = (bottom * frame.height + size.height - 1) / size.height;
    patch->region.box = (VsBox){left, top, right - left, bottom - top};
    patch->region.level = (float)sum / 255 / (float)patch->count;
    patch->region.looks = find_resemblance(search, patch);
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return (int)((const Patch *)b)->count - (int)((const Patch *)a)->count;
}

GArray *vs_regions_find(const VsDistortion *distortion, VsReading reading, VsSize frame_size,
                        guint16 **owners)
{
    const guint area = distortion->size.width * distortion->size.height;
    Search search = {.distortion = distortion,
                     .map = distortion->maps[reading.signal],
                     .level = vs_threshold_level(reading.threshold),
                     .reached = g_malloc0(area),
                     .pixels = g_new0(guint, area)};
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(Patch));

    for (guint pixel = 0; pixel < area; pixel++) {
        if (distortion->labels[pixel] == VS_DISTORTION_NO_CLASS)
            continue;

        Patch patch = flood(&search, pixel);
        patch.region.share = (float)patch.count / (float)area;
        if (patch.region.share >= SMALLEST_SHARE)
            g_array_append_val(patches, patch);
    }
    g_array_sort(patches, compare_sizes);

    GArray *regions = g_array_sized_new(FALSE, FALSE, sizeof(VsBadRegion), patches->len);
    if (owners)
        *owners = g_new0(guint16, area);
    for (guint i = 0; i < patches->len; i++) {
        Patch *patch = &g_array_index(patches, Patch, i);

        describe(&search, patch, frame_size);
        g_array_append_val(regions, patch->region);
        for (guint k = 0; owners && k < patch->count; k++)
            (*owners)[search.pixels[patch->first + k]] = i + 1;
    }
    g_free(search.reached);
    g_free(search.pixels);
    return regions;
}

const VsClass *vs_class_at(const VsNumbering *numbering, guint8 index)
{
    return index < MIN(numbering->classes->len, VS_DISTORTION_NO_CLASS)
               ? numbering->classes->pdata[index]
               : NULL;
}

char *vs_mixup_sentence(const VsNumbering *numbering, guint8 label, guint8 looks)
{
    const VsClass *labelled = vs_class_at(numbering, label);
    const VsClass *seen = vs_class_at(numbering, looks);
    const char *name = labelled ? labelled->name : _("nothing");

    if (numbering->of_openings)
        return g_strdup(vs_openings_sentence(label, looks));
    if (!seen)
        return g_strdup_printf(_("labelled %s, but its structure changed"), name);
    if (seen == labelled)
        return g_strdup_printf(_("labelled %s, and looks like it"), name);
    return g_strdup_printf(_("labelled %s, looks like %s"), name, seen->name);
}
