#include "app/distortion/findings.h"

static int compare_scores(gconstpointer a, gconstpointer b, gpointer signal)
{
    const float first = ((const VsScoredFrame *)a)->scores[*(VsSignal *)signal];
    const float second = ((const VsScoredFrame *)b)->scores[*(VsSignal *)signal];

    return (first < second) - (first > second);
}

GPtrArray *vs_scores_rank(const VsScores *scores, const GPtrArray *frames, VsSignal signal)
{
    GPtrArray *ranked = g_ptr_array_sized_new(frames->len);

    for (guint i = 0; i < frames->len; i++) {
        const VsScoredFrame *scored = vs_scores_find(scores, frames->pdata[i]);

        if (scored)
            g_ptr_array_add(ranked, (gpointer)scored);
    }
    g_ptr_array_sort_values_with_data(ranked, compare_scores, &signal);
    return ranked;
}

static GArray *regions_of(const VsFindings *findings, const VsScoredFrame *scored, GError **error)
{
    const VsReading reading = findings->reading;

    if (reading.signal == VS_SIGNAL_COMBINED &&
        vs_threshold_level(reading.threshold) == VS_DISTORTION_THRESHOLD)
        return g_array_ref(scored->regions);

    g_autoptr(VsDistortion) maps = vs_scores_read_maps(findings->scores, scored, error);
    return maps ? vs_regions_find(maps, reading, scored->frame->size, NULL) : NULL;
}

static int place_of(guint8 label, guint8 looks)
{
    return label << 8 | looks;
}

static int compare_mixups(gconstpointer a, gconstpointer b)
{
    const VsMixup *first = a, *second = b;

    return place_of(first->label, first->looks) - place_of(second->label, second->looks);
}

static VsMixup *open_cell(VsFindings *findings, GHashTable *cells, guint8 label, guint8 looks)
{
    gpointer place = GINT_TO_POINTER(place_of(label, looks));
    VsMixup *cell = g_hash_table_lookup(cells, place);

    if (!cell) {
        cell = g_new(VsMixup, 1);
        *cell = (VsMixup){label, looks, 0, g_ptr_array_new()};
        g_hash_table_insert(cells, place, cell);
        g_ptr_array_add(findings->mixups, cell);
    }
    return cell;
}

static void add_frame(VsMixup *cell, const VsFrame *frame)
{
    if (cell->frames->len == 0 || cell->frames->pdata[cell->frames->len - 1] != frame)
        g_ptr_array_add(cell->frames, (gpointer)frame);
}

static void tally(VsFindings *findings)
{
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    double labelled[256] = {0}, distorted[256] = {0};

    for (guint i = 0; i < findings->frames->len; i++) {
        const VsFinding *finding = &g_array_index(findings->frames, VsFinding, i);
        const VsScoredFrame *scored = finding->scored;
        guint8 has_region[256] = {0};

        for (guint r = 0; r < finding->regions->len; r++) {
            const VsBadRegion *region = &g_array_index(finding->regions, VsBadRegion, r);
            VsMixup *cell = open_cell(findings, cells, region->label, region->looks);

            add_frame(cell, scored->frame);
            cell->share += region->share;
            distorted[region->label] += region->share;
            has_region[region->label] = TRUE;
        }
        for (guint a = 0; a < scored->areas->len; a++) {
            const VsClassArea *area = &g_array_index(scored->areas, VsClassArea, a);

            labelled[area->index] += area->share;
            if (!has_region[area->index])
                add_frame(open_cell(findings, cells, area->index, area->index), scored->frame);
        }
    }
    for (guint i = 0; i < findings->mixups->len; i++) {
        VsMixup *cell = findings->mixups->pdata[i];
        const double whole = labelled[cell->label];
        const double part =
            cell->looks == cell->label ? whole - distorted[cell->label] : cell->share;

        cell->share = whole > 0 ? part / whole : 0;
    }
    g_ptr_array_sort_values(findings->mixups, compare_mixups);
}

static void clear_finding(gpointer finding)
{
    g_array_unref(((VsFinding *)finding)->regions);
}

static void free_mixup(gpointer mixup)
{
    g_ptr_array_unref(((VsMixup *)mixup)->frames);
    g_free(mixup);
}

static gboolean take_frames(VsFindings *findings, const GPtrArray *ranked,
                            GCancellable *cancellable, GError **error)
{
    const VsReading reading = findings->reading;

    for (guint i = 0; i < ranked->len; i++) {
        const VsScoredFrame *scored = ranked->pdata[i];

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;

        const VsFinding finding = {scored, regions_of(findings, scored, error)};
        if (!finding.regions)
            return FALSE;
        g_array_append_val(findings->frames, finding);
        findings->distorted += scored->scores[reading.signal] >= reading.threshold;
        findings->mean += scored->scores[reading.signal] / (double)ranked->len;
    }
    return TRUE;
}

VsFindings *vs_findings_new(VsScores *scores, const GPtrArray *frames, VsReading reading,
                            GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) ranked = vs_scores_rank(scores, frames, reading.signal);
    VsFindings *findings = g_new0(VsFindings, 1);

    findings->scores = vs_scores_ref(scores);
    findings->reading = reading;
    findings->mixups = g_ptr_array_new_with_free_func(free_mixup);
    findings->frames = g_array_sized_new(FALSE, FALSE, sizeof(VsFinding), ranked->len);
    g_array_set_clear_func(findings->frames, clear_finding);
    if (!take_frames(findings, ranked, cancellable, error)) {
        vs_findings_free(findings);
        return NULL;
    }
    tally(findings);
    return findings;
}

void vs_findings_free(VsFindings *findings)
{
    g_ptr_array_unref(findings->mixups);
    g_array_unref(findings->frames);
    vs_scores_unref(findings->scores);
    g_free(findings);
}

const VsMixup *vs_findings_mixup(const VsFindings *findings, guint8 label, guint8 looks)
{
    for (guint i = 0; i < findings->mixups->len; i++) {
        const VsMixup *cell = findings->mixups->pdata[i];

        if (cell->label == label && cell->looks == looks)
            return cell;
    }
    return NULL;
}
