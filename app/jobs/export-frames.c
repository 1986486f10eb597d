#include "app/jobs/export-frames.h"

#include "app/export/files.h"
#include "app/export/geometry.h"
#include "app/jobs/job-private.h"
#include "app/jobs/teamwork.h"
#include "app/project/digest.h"
#include "app/video/frame-text.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef enum { IMAGE, MASK, DEPTH, VERDICT, PART_COUNT } Part;

typedef struct {
    const VsExportWriter *writer;
    VsTranslations *translations;
    const VsFrameText *text; /* NULL if no frame is real */
    GError **unread;         /* PART_COUNT for each item */
} Batch;

static gboolean read_label(const VsExportWriter *writer, VsExportLabel *label, GError **error)
{
    g_autoptr(VsMask) mask =
        vs_export_plan_read_mask(writer->plan, label->item, &label->source_format, error);

    return mask && vs_legend_read(writer->legend, mask, &label->mask, error);
}

/* More text may have been found since it was kept, if its video has gained frames. */
static VsImage *read_kept(const Batch *batch, const VsExportItem *item, GError **unread)
{
    g_autoptr(VsImage) image = vs_kept_recover_image(vs_picks_kept(batch->writer->plan->picks),
                                                     item->pick.kept, batch->translations, unread);

    return image && item->real ? vs_frame_text_mask(batch->text, item->frame, image, unread)
                               : g_steal_pointer(&image);
}

/* Another tool's picture is one more file that may be missing or damaged, but a model that fails
 * ends the export. */
static VsImage *read_picture(const Batch *batch, const VsExportItem *item, GError **unread,
                             GError **error)
{
    const VsFrame *frame = item->frame;

    if (item->pick.kept)
        return read_kept(batch, item, unread);
    if (item->translated && vs_translations_are_imported(batch->translations))
        return vs_translations_read(batch->translations, frame, NULL, unread);
    if (!item->translated)
        return vs_frame_text_read_masked(batch->text, frame, unread);

    g_autoptr(VsImage) source = vs_frame_read_image(frame, unread);
    VsImage *image =
        source ? vs_translations_read(batch->translations, frame, source, error) : NULL;

    if (source && !image)
        vs_file_blame(frame->image_path, error);
    return image;
}

/* A file that is saved anew, or a model that has hardly moved, can give a rejected picture again.
 */
static gboolean check_unrejected(const VsExportPlan *plan, const VsExportItem *item,
                                 const VsImage *image, GError **error)
{
    return !item->pick.had_verdict || plan->options.review.taking == VS_TAKE_ALL ||
           !vs_picks_were_rejected(plan->picks, item->frame, image) ||
           vs_fail(error, VS_ERROR_FAILED, _("A reviewer rejected it"));
}

/* Only the model's pass runs on the engine's thread. */
static gboolean export_frame(guint index, gpointer data, GError **error)
{
    const Batch *batch = data;
    const VsExportWriter *writer = batch->writer;
    const VsExportFormat *format = writer->plan->options.format;
    const VsExportItem *item = vs_export_plan_item(writer->plan, index);
    GError **unread = batch->unread + (gsize)index * PART_COUNT;
    g_autofree char *file = format->label_file(item);
    VsExportLabel label = {.item = item, .file = file};
    g_autoptr(VsImage) image = read_picture(batch, item, &unread[IMAGE], error);
    gboolean done = image || unread[IMAGE];

    if (image && check_unrejected(writer->plan, item, image, &unread[VERDICT]) &&
        (!item->has_label || read_label(writer, &label, &unread[MASK])))
        done = vs_export_write_image(writer, item, image, error) &&
               (!item->has_label || format->write_label(writer, &label, error)) &&
               (!item->has_depth || vs_export_write_depth(writer, item, &unread[DEPTH], error));
    vs_legend_mask_clear(&label.mask);
    return done;
}

/* A frame can do without its depth, but not without its picture or its label. */
static void drop_unread(VsExportPlan *plan, GError **unread)
{
    const char *const reasons[] = {vs_problem_kind_name(VS_PROBLEM_UNREADABLE),
                                   vs_problem_kind_name(VS_PROBLEM_BAD_MASK),
                                   vs_problem_kind_name(VS_PROBLEM_BAD_GEOMETRY), VS_REJECTED};
    guint kept = 0;

    for (guint i = 0; i < plan->items->len; i++, unread += PART_COUNT) {
        VsExportItem item = *vs_export_plan_item(plan, i);
        const char *paths[] = {item.frame->image_path,
                               item.frame->mask_path ? item.frame->mask_path
                                                     : item.frame->image_path,
                               item.frame->depth_path, item.frame->image_path};

        item.has_depth &= !unread[DEPTH];
        if (!unread[IMAGE] && !unread[MASK] && !unread[VERDICT])
            *vs_export_plan_item(plan, kept++) = item;
        for (Part part = 0; part < PART_COUNT; part++) {
            if (unread[part])
                vs_export_plan_omit(plan, paths[part], item.real, reasons[part],
                                    vs_file_cause(paths[part], unread[part]));
            g_clear_error(&unread[part]);
        }
    }
    g_array_set_size(plan->items, kept);
}

static gboolean check_same_work(const VsTeam *team, const VsExportPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GChecksum) kept = g_checksum_new(G_CHECKSUM_SHA256);

    for (guint i = 0; i < plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(plan, i);

        g_ptr_array_add(frames, (gpointer)item->frame);
        vs_checksum_add(kept, "%s %s", item->pick.kept ? item->pick.kept->object : "",
                        item->pick.edit ? item->pick.edit->digest : "");
    }

    const VsDistortionFilter filter = plan->options.filter;
    g_autofree char *filtering =
        g_strdup_printf("%a %s", filter.ignore_from,
                        vs_filter_is_on(filter) ? vs_scores_identity(plan->scores) : "");

    return vs_team_check_same(team, _("They would filter by distortion differently."), filtering,
                              error) &&
           vs_team_check_same(team, _("They were given different formats."),
                              plan->options.format->name, error) &&
           vs_team_check_same_frames(team, frames, error) &&
           vs_team_check_same(team, _("They have read different verdicts or edits."),
                              g_checksum_get_string(kept), error);
}

static VsFrameText *find_text(VsJob *job, const VsExportPlan *plan)
{
    if (vs_export_plan_count(plan).real == 0)
        return NULL;
    vs_job_report(job, _("Looking for burnt-in text"), 0, 0);
    return vs_frame_text_find(plan->snapshot->domains[VS_REAL].frames, vs_job_cancellable(job));
}

gboolean vs_export_frames(VsJob *job, const VsTeam *team, VsTranslations *translations,
                          VsExportPlan *plan, const VsExportWriter *writer, GError **error)
{
    const guint count = plan->items->len;
    g_autoptr(VsFrameText) text = find_text(job, plan);
    Batch batch = {writer, translations, text, g_new0(GError *, (gsize)count * PART_COUNT)};
    VsJobItems items = {_("Exporting"), count, vs_translations_threads(translations), export_frame,
                        &batch};

    if (plan->source == VS_REAL)
        vs_translations_hide_text(translations, text);

    /* The ranks meet to pool the causes, and so rank 0 then finds all notes. It settles its own
     * files once it has written the last. */
    gboolean done = check_same_work(team, plan, error) && vs_job_spread(job, team, &items, error) &&
                    vs_notes_flush(writer->notes, error) &&
                    (team->rank == 0 || vs_file_settle(writer->folder, error)) &&
                    vs_team_pool_causes(team, batch.unread, count * PART_COUNT, error);

    vs_translations_hide_text(translations, NULL);
    drop_unread(plan, batch.unread);
    g_free(batch.unread);
    return done;
}
