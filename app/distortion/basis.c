#include "app/distortion/basis.h"

#include "app/annotate/run-edits.h"
#include "app/distortion/judge.h"
#include "app/distortion/openings.h"
#include "app/pretrained/pretrained.h"
#include "app/project/digest.h"
#include "app/project/run.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#define FEATURES "dinov2-small"

/* Neither its path nor its inode, so that scores outlast a move to another disk. */
static void add_file(GChecksum *sum, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        status = (struct stat){0};
    vs_checksum_add(sum, "%jd %jd.%ld %o", (intmax_t)status.st_size,
                    (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_mode & 0444);
}

static void add_frame(GChecksum *sum, const VsFrame *frame)
{
    vs_checksum_add(sum, "%s %" G_GINT64_FORMAT " %" G_GUINT64_FORMAT " %s", frame->name,
                    frame->dataset->id, frame->fingerprint, frame->label ? frame->label : "");
    if (frame->mask_path) {
        add_file(sum, frame->image_path);
        add_file(sum, frame->mask_path);
    }
    if (vs_frame_edit(frame, 0))
        vs_checksum_add(sum, "%s", vs_frame_edit(frame, 0)->digest);
}

/* Leaving a synthetic frame out changes no score, so that it can be done while looking at them. */
static char *sum_synthetic(const GPtrArray *frames)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];

        if (!frame->mask_path)
            continue;
        add_frame(sum, frame);
        vs_checksum_add(sum, "%d", frame->split == VS_SPLIT_TEST);
    }
    return g_strdup(g_checksum_get_string(sum));
}

static char *sum_real(const GPtrArray *frames)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];

        if (frame->left_out || frame->split == VS_SPLIT_TEST)
            continue;
        add_frame(sum, frame);
        vs_checksum_add(sum, "%d %s", frame->split, frame->group);
    }
    return g_strdup(g_checksum_get_string(sum));
}

/* What each value of each mask counts as. Names and colours are free to change. */
static char *sum_classes(const VsProjectSnapshot *snapshot, const VsNumbering *numbering)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *datasets = snapshot->domains[domain].datasets;

        for (guint d = 0; d < datasets->len; d++) {
            const VsDataset *dataset = datasets->pdata[d];

            for (guint c = 0; c < dataset->classes->len; c++) {
                const VsClass *own = dataset->classes->pdata[c];
                const VsClass *class = vs_numbering_class(numbering, dataset, own->value);

                vs_checksum_add(sum, "%" G_GINT64_FORMAT " %u %u %d", dataset->id, own->value,
                                class ? class->value : G_MAXUINT32, class && class->ignored);
            }
        }
    }
    return g_strdup(g_checksum_get_string(sum));
}

void vs_basis_find_weights(VsBasis *basis)
{
    g_autoptr(GChecksum) whole = g_checksum_new(G_CHECKSUM_SHA256);

    g_free(basis->parts[VS_BASIS_WEIGHTS]);
    basis->parts[VS_BASIS_WEIGHTS] =
        vs_basis_judges_labels(basis) && vs_pretrained_is_here(FEATURES)
            ? vs_pretrained_identity(FEATURES)
            : g_strdup("");
    for (VsBasisPart part = 0; part < VS_BASIS_PART_COUNT; part++)
        vs_checksum_add(whole, "%s", basis->parts[part]);
    if (*basis->edits)
        vs_checksum_add(whole, "%s", basis->edits);
    g_set_str(&basis->identity, g_checksum_get_string(whole));
}

static void rest_on_labels(VsBasis *basis)
{
    basis->edits = vs_numbering_list_edits(basis->numbering);
    basis->parts[VS_BASIS_METHOD] = g_strdup(VS_JUDGE_METHOD);
    basis->parts[VS_BASIS_SYNTHETIC] = sum_synthetic(basis->frames);
    basis->parts[VS_BASIS_CLASSES] = sum_classes(basis->snapshot, basis->numbering);
    basis->parts[VS_BASIS_REAL] = sum_real(basis->snapshot->domains[VS_REAL].frames);
    basis->parts[VS_BASIS_SEGMENTER] =
        g_strdup(basis->segmenter->state == VS_SEGMENTER_READY ? basis->segmenter->identity : "");
}

/* No mask, split or class counts. */
static void rest_on_openings(VsBasis *basis)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    for (guint i = 0; i < basis->frames->len; i++) {
        const VsFrame *frame = basis->frames->pdata[i];

        vs_checksum_add(sum, "%s %" G_GUINT64_FORMAT " %d %d %d %d", frame->name,
                        frame->fingerprint, frame->view.x, frame->view.y, frame->view.width,
                        frame->view.height);
        add_file(sum, frame->image_path);
    }
    basis->edits = g_strdup("");
    basis->parts[VS_BASIS_METHOD] = g_strdup(VS_OPENINGS_METHOD);
    basis->parts[VS_BASIS_REAL] = g_strdup(g_checksum_get_string(sum));
    for (VsBasisPart part = 0; part < VS_BASIS_PART_COUNT; part++)
        basis->parts[part] = basis->parts[part] ? basis->parts[part] : g_strdup("");
}

VsBasis *vs_basis_new(VsProject *project, VsProjectSnapshot *snapshot, const char *run,
                      const VsTranslations *translations, GError **error)
{
    const gboolean to_virtual = vs_translations_source(translations) == VS_REAL;
    const VsDomainKind source = to_virtual ? VS_REAL : VS_SYNTHETIC;
    g_autoptr(VsNumbering) numbering =
        to_virtual ? vs_openings_numbering(snapshot) : vs_numbering_new(snapshot, TRUE);

    if (!to_virtual &&
        !vs_numbering_follow_run(numbering, project, snapshot, run, translations, error))
        return NULL;

    const GPtrArray *frames = snapshot->domains[source].frames;
    VsBasis *basis = g_atomic_rc_box_new0(VsBasis);

    basis->snapshot = vs_project_snapshot_ref(snapshot);
    basis->source = source;
    basis->numbering = g_steal_pointer(&numbering);
    basis->segmenter = vs_segmenter_open(vs_project_folder(project), snapshot);
    basis->frames = g_ptr_array_new();
    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = frames->pdata[i];

        if (vs_basis_can_judge(basis, frame) && frame->left_out != VS_LEFT_OUT_BLANK &&
            vs_translations_has(translations, frame))
            g_ptr_array_add(basis->frames, frame);
    }
    basis->parts[VS_BASIS_TRANSLATIONS] = g_strdup(vs_translations_identity(translations));
    if (vs_basis_judges_labels(basis))
        rest_on_labels(basis);
    else
        rest_on_openings(basis);
    vs_basis_find_weights(basis);
    return basis;
}

gboolean vs_basis_can_judge(const VsBasis *basis, const VsFrame *frame)
{
    return !vs_basis_judges_labels(basis) || frame->mask_path ||
           vs_numbering_edit(basis->numbering, frame);
}

VsBasis *vs_basis_of_run(VsProject *project, VsProjectSnapshot *snapshot, const char *run,
                         GError **error)
{
    g_autofree char *folder = vs_run_find(vs_project_folder(project), run, error);
    g_autoptr(VsTranslations) translations =
        folder ? vs_translations_open_any(NULL, folder, VS_NEWEST_MODEL, error) : NULL;

    return translations ? vs_basis_new(project, snapshot, run, translations, error) : NULL;
}

VsBasis *vs_basis_ref(VsBasis *basis)
{
    return g_atomic_rc_box_acquire(basis);
}

static void clear_basis(gpointer data)
{
    VsBasis *basis = data;

    for (VsBasisPart part = 0; part < VS_BASIS_PART_COUNT; part++)
        g_free(basis->parts[part]);
    g_free(basis->identity);
    g_free(basis->edits);
    g_ptr_array_unref(basis->frames);
    vs_segmenter_free(basis->segmenter);
    vs_numbering_free(basis->numbering);
    vs_project_snapshot_unref(basis->snapshot);
}

void vs_basis_unref(VsBasis *basis)
{
    g_atomic_rc_box_release_full(basis, clear_basis);
}

const char *vs_basis_change(const VsBasis *basis, const char *const *parts)
{
    static const char *const sentences[VS_BASIS_PART_COUNT] = {
        N_("The scores are from another version of Verisim"),
        N_("The synthetic frames or their masks have changed since the run was scored"),
        N_("The run's translations have changed since it was scored"),
        N_("The classes have changed since the run was scored"),
        N_("The real frames or their masks have changed since the run was scored"),
        N_("The segmenter has changed since the run was scored"),
        N_("The run was scored without the pretrained weights that are here now"),
    };

    for (VsBasisPart part = 0; part < VS_BASIS_PART_COUNT; part++)
        if (!parts[part] || (!g_str_equal(parts[part], basis->parts[part]) &&
                             (part != VS_BASIS_WEIGHTS || vs_basis_has_weights(basis))))
            return _(sentences[part]);
    return NULL;
}
