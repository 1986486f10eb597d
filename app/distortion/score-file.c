#include "app/distortion/score-file.h"

VsScoredFrame *vs_scored_frame_new(const VsFrame *frame)
{
    VsScoredFrame *scored = g_new0(VsScoredFrame, 1);

    scored->frame = frame;
    scored->areas = g_array_new(FALSE, FALSE, sizeof(VsClassArea));
    scored->regions = g_array_new(FALSE, FALSE, sizeof(VsBadRegion));
    return scored;
}

void vs_scored_frame_free(gpointer data)
{
    VsScoredFrame *scored = data;

    g_free(scored->failure);
    g_array_unref(scored->areas);
    g_array_unref(scored->regions);
    g_free(scored);
}

GVariant *vs_scored_frame_pack(const VsScoredFrame *scored)
{
    GVariantBuilder scores = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("ad"));
    GVariantBuilder areas = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(yd)"));
    GVariantBuilder regions = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(yydd(iiii))"));

    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        g_variant_builder_add(&scores, "d", (double)scored->scores[signal]);
    for (guint i = 0; i < scored->areas->len; i++) {
        const VsClassArea *area = &g_array_index(scored->areas, VsClassArea, i);

        g_variant_builder_add(&areas, "(yd)", area->index, (double)area->share);
    }
    for (guint i = 0; i < scored->regions->len; i++) {
        const VsBadRegion *region = &g_array_index(scored->regions, VsBadRegion, i);

        g_variant_builder_add(&regions, "(yydd(iiii))", region->label, region->looks,
                              (double)region->share, (double)region->level, region->box.x,
                              region->box.y, region->box.width, region->box.height);
    }

    GVariant *packed = g_variant_new(
        "(smsad@aqa(yd)a(yydd(iiii))tu)", scored->frame->name, scored->failure, &scores,
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT16, scored->above, VS_THRESHOLD_STEPS,
                                  sizeof *scored->above),
        &areas, &regions, scored->offset, scored->length);

    /* As a tree of values it would take twenty times the memory. */
    g_variant_get_data(packed);
    return packed;
}

/* Arrays of numbers are laid out as C lays them out, which makes 50,000 frames quick to read. */
typedef struct {
    guint8 index;
    double share;
} PackedArea;

typedef struct {
    guint8 label, looks;
    double share, level;
    VsBox box;
} PackedRegion;

static void unpack_lists(VsScoredFrame *scored, GVariant *areas, GVariant *regions)
{
    gsize count = 0;
    const PackedArea *area = g_variant_get_fixed_array(areas, &count, sizeof *area);

    for (; count > 0; count--, area++)
        g_array_append_vals(scored->areas, &(VsClassArea){area->index, (float)area->share}, 1);

    const PackedRegion *region = g_variant_get_fixed_array(regions, &count, sizeof *region);

    for (; count > 0; count--, region++) {
        const VsBadRegion unpacked = {region->label, region->looks, (float)region->share,
                                      (float)region->level, region->box};

        g_array_append_val(scored->regions, unpacked);
    }
}

VsScoredFrame *vs_scored_frame_unpack(GVariant *packed, GHashTable *frames)
{
    const char *name = NULL, *failure = NULL;
    g_autoptr(GVariant) scores = NULL, above = NULL, areas = NULL, regions = NULL;
    guint64 offset = 0;
    guint32 length = 0;
    gsize signals = 0, steps = 0;

    g_variant_get(packed, "(&sm&s@ad@aq@a(yd)@a(yydd(iiii))tu)", &name, &failure, &scores, &above,
                  &areas, &regions, &offset, &length);

    const double *numbers = g_variant_get_fixed_array(scores, &signals, sizeof *numbers);
    const guint16 *shares = g_variant_get_fixed_array(above, &steps, sizeof *shares);
    const VsFrame *frame = g_hash_table_lookup(frames, name);

    if (!frame || signals != VS_SIGNAL_COUNT || steps != VS_THRESHOLD_STEPS)
        return NULL;

    VsScoredFrame *scored = vs_scored_frame_new(frame);

    scored->failure = g_strdup(failure);
    scored->offset = offset;
    scored->length = length;
    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        scored->scores[signal] = (float)numbers[signal];
    memcpy(scored->above, shares, sizeof scored->above);
    unpack_lists(scored, areas, regions);
    return scored;
}
