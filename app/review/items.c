#include "app/review/items.h"

#include "app/jobs/job-private.h"
#include "app/project/objects.h"
#include "app/review/shown.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Errors of two kinds: `unfit` only costs the draw its place, and `error` ends the job. */
typedef struct {
    const VsDraw *draw;
    VsReviewItem item;
    GError *unfit;
} Making;

typedef struct {
    const VsItemMaker *maker;
    Making *makings;
} Wave;

static gboolean is_to_virtual(const VsDraw *draw)
{
    return draw->runs[0] && vs_translations_source(draw->runs[0]->translations) == VS_REAL;
}

static VsImage *translate(const VsReviewRun *run, const VsFrame *frame, GError **unfit,
                          GError **error)
{
    if (vs_translations_are_imported(run->translations))
        return vs_translations_read(run->translations, frame, NULL, unfit);

    g_autoptr(VsImage) source = vs_frame_read_image(frame, unfit);

    return source ? vs_translations_read(run->translations, frame, source, error) : NULL;
}

/* Once a picture is kept, its pixels stand, though another device would round them otherwise. */
static VsImage *read_kept(const VsReviewRun *run, const VsFrame *frame, gint64 *id, GError **unfit,
                          GError **error)
{
    const VsKeptSet *set = vs_picks_kept(run->picks);
    const VsKept *kept = vs_kept_current(set, frame);

    if (kept) {
        *id = kept->id;
        return vs_kept_recover_image(set, kept, run->translations, unfit);
    }

    g_autofree char *origin = vs_kept_origin(run->translations, frame, unfit);
    g_autoptr(VsImage) image = origin ? translate(run, frame, unfit, error) : NULL;

    *id = image ? vs_kept_add(set, frame, origin, image, error) : 0;
    return *id ? g_steal_pointer(&image) : NULL;
}

static gboolean add_label(const VsItemMaker *maker, const VsDraw *draw, const VsReviewRun *run,
                          VsReviewPicture *picture, GError **unfit, GError **error)
{
    const VsPicked pick = vs_picks_current(run->picks, draw->frame);

    if (!vs_frame_has_label(draw->frame, vs_pick_id(&pick)))
        return TRUE;

    g_autoptr(VsMask) mask =
        vs_numbering_read_edited(run->numbering, draw->frame, vs_pick_id(&pick), NULL, unfit);
    g_autoptr(VsMask) label =
        mask ? vs_shown_label(mask, run->numbering, vs_shown_size(draw->frame->size),
                              picture->classes, error)
             : NULL;

    if (!label || maker->review->kind != VS_REVIEW_QUALITY)
        return label != NULL;
    picture->label_digest = vs_pick_label_digest(&pick, mask);

    g_autoptr(VsMask) shown = is_to_virtual(draw)
                                  ? vs_shown_pair_label(label, picture->classes, error)
                                  : vs_mask_ref(label);

    picture->label = shown ? vs_object_put_mask(maker->project, shown, error) : NULL;
    return picture->label != NULL;
}

static VsImage *show_whole(VsImage *image, GError **error)
{
    const VsSize size = vs_shown_size((VsSize){image->width, image->height});

    return size.width == image->width && size.height == image->height
               ? vs_image_ref(image)
               : vs_shown_crop(image, (VsBox){0, 0, image->width, image->height}, size, error);
}

/* A virtual view can be judged only beside the frame that it stands for. */
static VsImage *show_with_source(const VsItemMaker *maker, Making *making, VsImage *image,
                                 GError **error)
{
    const VsFrame *frame = making->draw->frame;
    g_autoptr(VsImage) source = vs_frame_text_read_masked(maker->text, frame, &making->unfit);
    g_autoptr(VsImage) masked =
        source ? vs_frame_text_mask(maker->text, frame, image, error) : NULL;
    g_autoptr(VsImage) first = masked ? show_whole(source, error) : NULL;
    g_autoptr(VsImage) second = first ? show_whole(masked, error) : NULL;

    return second ? vs_shown_pair(first, second, maker->review->kind == VS_REVIEW_QUALITY, error)
                  : NULL;
}

static VsImage *show_generated(const VsItemMaker *maker, Making *making, guint side, GError **error)
{
    const VsReviewRun *run = making->draw->runs[side];
    const VsFrame *frame = making->draw->frame;
    const VsScoredFrame *scored = run->scores ? vs_scores_find(run->scores, frame) : NULL;
    VsReviewPicture *picture = &making->item.sides[side];
    g_autoptr(VsImage) image = read_kept(run, frame, &picture->kept, &making->unfit, error);

    picture->run = g_strdup(run->name);
    picture->identity = g_strdup(vs_translations_identity(run->translations));
    picture->step = run->step;
    picture->score = scored ? scored->scores[VS_SIGNAL_COMBINED] : NAN;
    if (!image || !add_label(maker, making->draw, run, picture, &making->unfit, error))
        return NULL;
    if (maker->review->kind == VS_REVIEW_REALISM)
        return vs_shown_crop(image, vs_shown_view(image), maker->common_size, error);
    return is_to_virtual(making->draw) ? show_with_source(maker, making, image, error)
                                       : show_whole(image, error);
}

/* Text that the crop does not avoid would give the frame away, even if it were painted out. */
static VsImage *show_real(const VsItemMaker *maker, Making *making, GError **error)
{
    const VsFrame *frame = making->draw->frame;
    const VsSize size = maker->common_size;
    g_autoptr(VsImage) masked = vs_frame_text_read_masked(maker->text, frame, &making->unfit);
    g_autoptr(VsImage) plain = masked ? vs_frame_read_image(frame, &making->unfit) : NULL;
    g_autoptr(VsImage) shown = plain ? vs_shown_crop(masked, frame->view, size, error) : NULL;
    g_autoptr(VsImage) twin = shown ? vs_shown_crop(plain, frame->view, size, error) : NULL;

    if (!twin)
        return NULL;
    if (memcmp(shown->pixels, twin->pixels, (gsize)3 * size.width * size.height) == 0)
        return g_steal_pointer(&shown);
    vs_fail(&making->unfit, VS_ERROR_BAD_INPUT, _("%s has text burnt into its middle"),
            vs_file_label(frame->image_path));
    return NULL;
}

static gboolean make_item(guint index, gpointer data, GError **error)
{
    const VsItemMaker *maker = ((const Wave *)data)->maker;
    Making *making = &((const Wave *)data)->makings[index];
    const VsDraw *draw = making->draw;

    for (guint side = 0; side < vs_review_kind_sides(maker->review->kind); side++) {
        VsReviewPicture *picture = &making->item.sides[side];

        *picture =
            (VsReviewPicture){.frame = g_strdup(is_to_virtual(draw) ? "" : draw->frame->name),
                              .group = g_strdup(draw->frame->group),
                              .score = NAN,
                              .classes = vs_shown_classes_new()};

        g_autoptr(VsImage) shown = draw->runs[side] ? show_generated(maker, making, side, error)
                                                    : show_real(maker, making, error);

        picture->shown = shown ? vs_object_put_image(maker->project, shown, error) : NULL;
        if (!picture->shown)
            return making->unfit != NULL;
    }
    return TRUE;
}

static void take_item(VsItemMaker *maker, Making *making)
{
    if (!making->unfit) {
        g_array_append_val(maker->review->items, making->item);
        return;
    }
    for (guint side = 0; side < VS_REVIEW_SIDES; side++)
        vs_review_picture_clear(&making->item.sides[side]);
    if (maker->skipped++ == 0)
        maker->cause = g_steal_pointer(&making->unfit);
    g_clear_error(&making->unfit);
}

gboolean vs_items_add(VsItemMaker *maker, const GArray *draws, guint wanted, GError **error)
{
    const guint goal = maker->review->items->len + wanted;
    gboolean done = TRUE;

    for (guint next = 0; done && next < draws->len && maker->review->items->len < goal;) {
        const guint count = MIN(goal - maker->review->items->len, draws->len - next);
        Wave wave = {maker, g_new0(Making, count)};
        const VsJobItems work = {_("Preparing pictures"), count, maker->threads, make_item, &wave};

        for (guint i = 0; i < count; i++)
            wave.makings[i].draw = &g_array_index(draws, VsDraw, next++);
        done = vs_job_spread(maker->job, maker->team, &work, error);
        for (guint i = 0; i < count; i++)
            take_item(maker, &wave.makings[i]);
        g_free(wave.makings);
    }
    return done;
}
