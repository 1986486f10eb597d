#include "app/review/draw.h"

#include "engine/base/random.h"

/* Items between a showing and its repeat, in a review that is long enough. */
enum { REPEAT_GAP = 10 };

static void shuffle(gpointer elements, guint count, gsize size, VsRandom random)
{
    guint8 *bytes = elements;

    for (gsize left = count; left > 1; left--) {
        guint8 *last = bytes + (left - 1) * size;
        guint8 *other = bytes + vs_random_below(&random, (guint32)left) * size;

        for (gsize i = 0; i < size; i++) {
            const guint8 byte = last[i];

            last[i] = other[i];
            other[i] = byte;
        }
    }
}

static GArray *shuffled_frames(const GPtrArray *frames, VsRandom random)
{
    GArray *draws = g_array_new(FALSE, FALSE, sizeof(VsDraw));

    for (guint i = 0; i < frames->len; i++) {
        const VsDraw draw = {.frame = frames->pdata[i]};

        if (!draw.frame->left_out && !draw.frame->blank)
            g_array_append_val(draws, draw);
    }
    shuffle(draws->data, draws->len, sizeof(VsDraw), random);
    return draws;
}

static gboolean can_show(const VsDraw *draw)
{
    for (guint side = 0; side < VS_REVIEW_SIDES; side++)
        if (draw->runs[side] && !vs_translations_has(draw->runs[side]->translations, draw->frame))
            return FALSE;
    return TRUE;
}

/* `hands` are VsDraw without a frame. Each in turn takes the next frame that it can show. */
static GArray *deal(const GPtrArray *frames, GArray *hands, guint64 seed)
{
    g_autoptr(GArray) deck = shuffled_frames(frames, vs_random_stream(seed, 0, "review frames"));
    g_autoptr(GArray) places = g_array_new(FALSE, TRUE, sizeof(guint));
    GArray *draws = g_array_new(FALSE, FALSE, sizeof(VsDraw));

    shuffle(hands->data, hands->len, sizeof(VsDraw), vs_random_stream(seed, 0, "review turns"));
    g_array_set_size(places, hands->len);
    for (guint turn = 0, passes = 0; passes < hands->len; turn = (turn + 1) % hands->len) {
        VsDraw draw = g_array_index(hands, VsDraw, turn);
        guint *place = &g_array_index(places, guint, turn);

        for (passes++; passes > 0 && *place < deck->len; (*place)++) {
            draw.frame = g_array_index(deck, VsDraw, *place).frame;
            if (!draw.frame || !can_show(&draw))
                continue;
            g_array_index(deck, VsDraw, *place).frame = NULL;
            g_array_append_val(draws, draw);
            passes = 0;
        }
    }
    return draws;
}

GArray *vs_draw_at_random(const GPtrArray *frames, const GPtrArray *runs, guint64 seed)
{
    g_autoptr(GArray) hands = g_array_new(FALSE, FALSE, sizeof(VsDraw));

    for (guint i = 0; i < runs->len; i++)
        g_array_append_vals(hands, &(VsDraw){.runs = {runs->pdata[i]}}, 1);
    return deal(frames, hands, seed);
}

GArray *vs_draw_pairs(const GPtrArray *frames, const GPtrArray *runs, guint64 seed)
{
    g_autoptr(GArray) hands = g_array_new(FALSE, FALSE, sizeof(VsDraw));

    for (guint left = 0; left < runs->len; left++)
        for (guint right = 0; right < runs->len; right++)
            if (left != right)
                g_array_append_vals(hands,
                                    &(VsDraw){.runs = {runs->pdata[left], runs->pdata[right]}}, 1);
    return deal(frames, hands, seed);
}

GPtrArray *vs_frames_inside_body(const GPtrArray *frames)
{
    GPtrArray *inside = g_ptr_array_new();

    for (guint i = 0; i < frames->len; i++)
        if (!((const VsFrame *)frames->pdata[i])->out_of_body)
            g_ptr_array_add(inside, frames->pdata[i]);
    return inside;
}

GArray *vs_draw_real(const GPtrArray *frames, guint64 seed)
{
    g_autoptr(GPtrArray) inside = vs_frames_inside_body(frames);

    return shuffled_frames(inside, vs_random_stream(seed, 0, "review real frames"));
}

static float score_of(const VsDraw *draw)
{
    return vs_scores_find(draw->runs[0]->scores, draw->frame)->scores[VS_SIGNAL_COMBINED];
}

static int compare_worst_first(gconstpointer first, gconstpointer second)
{
    return (score_of(first) < score_of(second)) - (score_of(first) > score_of(second));
}

GArray *vs_draw_worst_first(const GPtrArray *frames, const GPtrArray *runs)
{
    GArray *draws = g_array_new(FALSE, FALSE, sizeof(VsDraw));

    for (guint r = 0; r < runs->len; r++) {
        const VsReviewRun *run = runs->pdata[r];

        for (guint i = 0; i < frames->len; i++) {
            const VsDraw draw = {frames->pdata[i], {run}};
            const VsPicked pick = vs_picks_current(run->picks, draw.frame);

            if (!draw.frame->left_out && vs_scores_find(run->scores, draw.frame) &&
                vs_pick_awaits_verdict(&pick))
                g_array_append_val(draws, draw);
        }
    }
    g_array_sort(draws, compare_worst_first);
    return draws;
}

static guint position_of(const VsReview *review, guint number)
{
    guint position = 0;

    while (vs_review_item(review, position)->first != number)
        position++;
    return position;
}

static void insert_repeat(VsReview *review, guint number, guint gap, VsRandom *random)
{
    const guint position = position_of(review, number), sides = vs_review_kind_sides(review->kind);
    const guint earliest = MIN(position + 1 + gap, review->items->len);
    VsReviewItem repeat = {.first = number};

    for (guint side = 0; side < sides; side++)
        vs_review_picture_copy(&repeat.sides[sides - 1 - side],
                               &vs_review_item(review, position)->sides[side]);
    g_array_insert_val(review->items,
                       earliest + vs_random_below(random, review->items->len - earliest + 1),
                       repeat);
}

void vs_review_arrange(VsReview *review, guint repeats)
{
    const guint count = review->items->len, gap = MIN(MIN(REPEAT_GAP, count / 2), count - repeats);
    VsRandom random = vs_random_stream(review->seed, 0, "review repeats");
    gint32 *numbers = g_new0(gint32, repeats + 1);

    if (!review->worst_first)
        shuffle(review->items->data, count, sizeof(VsReviewItem),
                vs_random_stream(review->seed, 0, "review order"));
    /* While items still move, `first` holds a number that a repeat shares with its original. */
    for (guint i = 0; i < count; i++)
        vs_review_item(review, i)->first = i;
    vs_random_distinct(&random, count - gap, repeats, numbers);
    for (guint i = 0; i < repeats; i++)
        insert_repeat(review, numbers[i], gap, &random);
    g_free(numbers);

    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint number = 0; number < count; number++)
        g_array_append_vals(firsts, &(guint){position_of(review, number)}, 1);
    for (guint position = 0; position < review->items->len; position++) {
        VsReviewItem *item = vs_review_item(review, position);

        item->first = g_array_index(firsts, guint, item->first);
    }
}
