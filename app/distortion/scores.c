#include "app/distortion/scores.h"

#include "app/annotate/run-edits.h"
#include "app/distortion/score-file.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <unistd.h>
#include <zlib.h>

struct VsScores {
    VsBasis *basis;
    char *path, *identity;
    int descriptor; /* so that the maps stay those of the index when the file is replaced */
    guint64 size;
    guint signals;
    GPtrArray *frames;
    GHashTable *by_frame;
    GHashTable *outdated; /* owns its VsScoredFrame */
};

G_DEFINE_QUARK(VsScoresError, vs_scores_error)

float vs_scored_share(const VsScoredFrame *scored, float threshold)
{
    const long step = lroundf(threshold * VS_THRESHOLD_STEPS);

    return (float)scored->above[CLAMP(step, 1, VS_THRESHOLD_STEPS) - 1] / G_MAXUINT16;
}

char *vs_scores_path(const char *project_folder, const char *run)
{
    return g_strconcat(project_folder, "/" VS_SCORES_FOLDER "/", run, VS_SCORES_SUFFIX, NULL);
}

static gboolean fail_as_stale(const char *sentence, GError **error)
{
    g_set_error_literal(error, VS_SCORES_ERROR, VS_SCORES_ERROR_STALE, sentence);
    return FALSE;
}

static gboolean fail_as_damaged(const VsScores *scores, GError **error)
{
    g_autofree char *sentence = g_strdup_printf(_("%s is damaged"), vs_file_label(scores->path));

    return fail_as_stale(sentence, error);
}

/* NULL unless all of it is there. */
static GBytes *read_part(const VsScores *scores, guint64 offset, guint64 length)
{
    const gboolean inside = offset <= scores->size && length <= scores->size - offset;
    g_autofree guint8 *data = inside ? g_try_malloc(length) : NULL;

    if (!data || pread(scores->descriptor, data, length, (off_t)offset) != (ssize_t)length)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&data), length);
}

static GVariant *read_index(const VsScores *scores, GError **error)
{
    const guint64 end = scores->size - sizeof(VsScoresTrailer);
    g_autoptr(GBytes) last = read_part(scores, end, sizeof(VsScoresTrailer));
    const VsScoresTrailer *trailer = last ? g_bytes_get_data(last, NULL) : NULL;
    const gboolean ours =
        trailer && memcmp(trailer->magic, VS_SCORES_MAGIC, sizeof trailer->magic) == 0;

    if (ours && trailer->version != VS_SCORES_VERSION) {
        fail_as_stale(_("The scores are from another version of Verisim"), error);
        return NULL;
    }

    g_autoptr(GBytes) bytes =
        ours ? read_part(scores, trailer->index_offset, end - trailer->index_offset) : NULL;

    if (!bytes || crc32_z(0, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) !=
                      trailer->index_checksum) {
        fail_as_damaged(scores, error);
        return NULL;
    }
    return g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(VS_SCORES_INDEX_TYPE), bytes, FALSE));
}

static gboolean take_index(VsScores *scores, GVariant *index, GError **error)
{
    g_auto(GStrv) parts = NULL;
    g_autoptr(GVariant) frames = NULL;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    g_variant_get(index, "(^asu@a" VS_SCORED_FRAME_TYPE ")", &parts, &scores->signals, &frames);

    const char *change = vs_basis_change(scores->basis, (const char *const *)parts);
    if (change)
        return fail_as_stale(change, error);
    if (scores->signals >> VS_SIGNAL_COUNT || !vs_scores_have(scores, VS_SIGNAL_COMBINED))
        return fail_as_damaged(scores, error);

    const GPtrArray *sources = scores->basis->snapshot->domains[scores->basis->source].frames;
    const char *edits = parts[VS_BASIS_PART_COUNT] ? parts[VS_BASIS_PART_COUNT] : "";
    g_autoptr(GHashTable) edited = vs_edit_lists_compare(edits, scores->basis->edits);

    for (guint i = 0; i < sources->len; i++) {
        VsFrame *frame = sources->pdata[i];

        g_hash_table_insert(by_name, frame->name, frame);
    }
    for (gsize i = 0, count = g_variant_n_children(frames); i < count; i++) {
        g_autoptr(GVariant) packed = g_variant_get_child_value(frames, i);
        VsScoredFrame *scored = vs_scored_frame_unpack(packed, by_name);

        if (!scored)
            return fail_as_damaged(scores, error);
        if (g_hash_table_contains(edited, scored->frame->name)) {
            g_hash_table_insert(scores->outdated, (gpointer)scored->frame, scored);
            continue;
        }
        g_ptr_array_add(scores->frames, scored);
        g_hash_table_insert(scores->by_frame, (gpointer)scored->frame, scored);
    }

    g_autofree char *stored = g_strjoinv(" ", parts);
    g_autofree char *all = g_hash_table_size(edited) > 0
                               ? g_strconcat(stored, " then ", scores->basis->edits, NULL)
                               : g_strdup(stored);
    scores->identity = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    return TRUE;
}

VsScores *vs_scores_read_for(VsBasis *basis, const char *project_folder, const char *run,
                             GError **error)
{
    g_autoptr(VsScores) scores = g_atomic_rc_box_new0(VsScores);

    scores->basis = vs_basis_ref(basis);
    scores->frames = g_ptr_array_new_with_free_func(vs_scored_frame_free);
    scores->by_frame = g_hash_table_new(NULL, NULL);
    scores->outdated = g_hash_table_new_full(NULL, NULL, NULL, vs_scored_frame_free);
    scores->path = vs_scores_path(project_folder, run);
    scores->descriptor = open(scores->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (scores->descriptor < 0) {
        if (errno == ENOENT)
            g_set_error(error, VS_SCORES_ERROR, VS_SCORES_ERROR_MISSING,
                        _("The run has not been scored"));
        else
            vs_fail(error, VS_ERROR_BAD_INPUT, _("Cannot open %s: %s"), vs_file_label(scores->path),
                    g_strerror(errno));
        return NULL;
    }

    const off_t size = lseek(scores->descriptor, 0, SEEK_END);
    scores->size = MAX(size, 0);

    g_autoptr(GVariant) index = read_index(scores, error);
    return index && take_index(scores, index, error) ? g_steal_pointer(&scores) : NULL;
}

VsScores *vs_scores_read(VsProject *project, VsProjectSnapshot *snapshot, const char *run,
                         GError **error)
{
    g_autoptr(VsBasis) basis = vs_basis_of_run(project, snapshot, run, error);

    return basis ? vs_scores_read_for(basis, vs_project_folder(project), run, error) : NULL;
}

VsScores *vs_scores_ref(VsScores *scores)
{
    return g_atomic_rc_box_acquire(scores);
}

static void clear_scores(gpointer data)
{
    VsScores *scores = data;

    if (scores->descriptor >= 0)
        close(scores->descriptor);
    g_hash_table_unref(scores->by_frame);
    g_hash_table_unref(scores->outdated);
    g_ptr_array_unref(scores->frames);
    g_free(scores->path);
    g_free(scores->identity);
    vs_basis_unref(scores->basis);
}

void vs_scores_unref(VsScores *scores)
{
    g_atomic_rc_box_release_full(scores, clear_scores);
}

const VsBasis *vs_scores_basis(const VsScores *scores)
{
    return scores->basis;
}

const char *vs_scores_identity(const VsScores *scores)
{
    return scores->identity;
}

guint vs_scores_signals(const VsScores *scores)
{
    return scores->signals;
}

gboolean vs_scores_have(const VsScores *scores, VsSignal signal)
{
    return (scores->signals & 1U << signal) != 0;
}

const GPtrArray *vs_scores_frames(const VsScores *scores)
{
    return scores->frames;
}

const VsScoredFrame *vs_scores_entry(const VsScores *scores, const VsFrame *frame)
{
    return g_hash_table_lookup(scores->by_frame, frame);
}

const VsScoredFrame *vs_scores_find(const VsScores *scores, const VsFrame *frame)
{
    const VsScoredFrame *scored = vs_scores_entry(scores, frame);

    return scored && !scored->failure ? scored : NULL;
}

const VsScoredFrame *vs_scores_find_last(const VsScores *scores, const VsFrame *frame)
{
    const VsScoredFrame *scored = g_hash_table_lookup(scores->outdated, frame);

    return scored && !scored->failure ? scored : vs_scores_find(scores, frame);
}

guint vs_scores_count_outdated(const VsScores *scores)
{
    return g_hash_table_size(scores->outdated);
}

VsDistortion *vs_scores_read_maps(const VsScores *scores, const VsScoredFrame *scored,
                                  GError **error)
{
    g_autoptr(GBytes) bytes = read_part(scores, scored->offset, scored->length);
    VsDistortion *distortion = bytes ? vs_maps_decode(bytes, scores->signals, NULL) : NULL;

    if (distortion)
        memcpy(distortion->scores, scored->scores, sizeof distortion->scores);
    else
        g_set_error(error, VS_SCORES_ERROR, VS_SCORES_ERROR_STALE,
                    _("%s is damaged. Score the run again (distortion --again)"),
                    vs_file_label(scores->path));
    return distortion;
}

gboolean vs_scores_mark(const VsScores *scores, const VsFrame *frame, float threshold, VsMask *mask,
                        guint32 value, guint *marked, GError **error)
{
    g_autoptr(VsDistortion) distortion =
        vs_scores_read_maps(scores, vs_scores_find(scores, frame), error);

    if (!distortion)
        return FALSE;

    g_autofree guint8 *levels =
        vs_map_enlarge(distortion, VS_SIGNAL_COMBINED, (VsSize){mask->width, mask->height});
    const guint8 level = vs_threshold_level(threshold);
    guint count = 0;

    for (gsize i = 0; i < (gsize)mask->width * mask->height; i++) {
        if (levels[i] >= level) {
            count += mask->values[i] != value;
            mask->values[i] = value;
        }
    }
    if (marked)
        *marked = count;
    return TRUE;
}
