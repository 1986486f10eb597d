#include "app/evaluate/cases.h"

#include "app/project/digest.h"

static const VsCorrupted *find_corruptions(VsCases *cases, const VsFrame *frame)
{
    /* Not the dataset's folder, which may hold several outputs of `corrupt`. */
    g_autofree char *folder = g_path_get_dirname(frame->image_path);
    VsCorruptionRecord *record = g_hash_table_lookup(cases->records, folder);

    if (!record) {
        record = vs_corruption_record_read(folder, NULL);
        cases->damaged_records += !record;
        record = record ? record : vs_corruption_record_new(folder);
        g_hash_table_insert(cases->records, g_steal_pointer(&folder), record);
    }
    return vs_corruption_record_find(record, frame->image_path);
}

static void add_case(GChecksum *checksum, const VsCase *one)
{
    const VsCorrupted *corrupted = one->corrupted;
    g_autofree char *original =
        corrupted && corrupted->original ? vs_file_digest(corrupted->original, NULL) : NULL;

    vs_checksum_add(checksum, "%u %s", one->stretch, original ? original : "");
    vs_checksum_add_frame(checksum, one->frame, VS_FRAME_DEPTH | VS_FRAME_POSE);
    if (one->partner)
        vs_checksum_add_frame(checksum, one->partner,
                              VS_FRAME_PICTURE | VS_FRAME_DEPTH | VS_FRAME_POSE);
    for (guint i = 0; corrupted && i < corrupted->corruptions.count; i++)
        vs_checksum_add(checksum, "%d %d", corrupted->corruptions.steps[i].type,
                        corrupted->corruptions.steps[i].severity);
}

static char *digest_of(const VsCases *cases)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) anatomies = g_ptr_array_new();

    for (const VsCase *one = cases->list; one < cases->list + cases->count; one++) {
        guint place = anatomies->len;

        add_case(checksum, one);
        if (one->anatomy && !g_ptr_array_find(anatomies, one->anatomy, &place)) {
            g_ptr_array_add(anatomies, (gpointer)one->anatomy);
            for (guint i = 0; i < one->anatomy->frames->len; i++)
                vs_checksum_add_frame(checksum, one->anatomy->frames->pdata[i],
                                      VS_FRAME_PICTURE | VS_FRAME_POSE | VS_FRAME_VIDEO);
        }
        vs_checksum_add(checksum, "%d", one->anatomy ? (int)place : -1);
    }
    for (guint i = 0; i < cases->slices->len; i++) {
        const VsSlice *slice = cases->slices->pdata[i];

        vs_checksum_add(checksum, "%s %u", slice->subject, slice->count);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static void free_slice(gpointer data)
{
    VsSlice *slice = data;

    g_free(slice->subject);
    g_free(slice->title);
    g_free(slice->holds);
    g_free(slice);
}

VsCases *vs_cases_new(const VsProjectSnapshot *snapshot, const VsSample *real, GHashTable *learnt)
{
    VsCases *cases = g_new(VsCases, 1);

    *cases = (VsCases){
        .list = g_new0(VsCase, real->frames->len),
        .count = real->frames->len,
        .anatomies = vs_anatomies_new(snapshot),
        .slices = g_ptr_array_new_with_free_func(free_slice),
        .records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify)vs_corruption_record_free),
    };

    g_autoptr(VsPairing) pairing = vs_pairing_new(snapshot, cases->anatomies);

    for (guint i = 0; i < cases->count; i++) {
        cases->list[i].frame = real->frames->pdata[i];
        cases->list[i].corrupted = find_corruptions(cases, real->frames->pdata[i]);
        vs_case_pair(pairing, &cases->list[i]);
    }
    vs_cases_cut(cases);
    vs_cases_slice(cases, snapshot, learnt);
    cases->digest = digest_of(cases);
    return cases;
}

void vs_cases_free(VsCases *cases)
{
    g_free(cases->list);
    vs_anatomies_free(cases->anatomies);
    g_ptr_array_unref(cases->slices);
    g_hash_table_unref(cases->records);
    g_free(cases->digest);
    g_free(cases);
}
