#include "app/video/frame-source.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/burnt-in-text.h"
#include "engine/media/field-of-view.h"
#include "engine/media/out-of-body.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

enum {
    COLUMNS = 32,
    ROWS = 18,
    POINTS = 8, /* along each side of a cell */
    /* A near-duplicate's cells differ by no more levels than this, on average and each. */
    MEAN_CHANGE = 2,
    LARGEST_CHANGE = 16,
};

typedef struct {
    guint8 cells[ROWS][COLUMNS][3];
} Sketch;

struct VsFrameSource {
    VsFramePlan *plan;
    GMutex mutex; /* guards the rest */
    GError *error;
    guint pick, index; /* of the next frame */
    VsVideoReader *reader;
    Sketch last_kept;
    guint kept, damaged; /* of this pick */
    guint fates[VS_FATE_COUNT];
};

void vs_video_frame_clear(VsVideoFrame *frame)
{
    g_clear_pointer(&frame->image, vs_image_unref);
}

VsFrameSource *vs_frame_source_new(VsFramePlan *plan)
{
    VsFrameSource *source = g_new0(VsFrameSource, 1);

    source->plan = plan;
    g_mutex_init(&source->mutex);
    return source;
}

void vs_frame_source_free(VsFrameSource *source)
{
    g_clear_pointer(&source->reader, vs_video_reader_free);
    g_clear_error(&source->error);
    g_mutex_clear(&source->mutex);
    g_free(source);
}

static void sketch_cell(const VsImage *image, int column, int row, guint8 *color)
{
    int sums[3] = {0};

    for (int i = 0; i < POINTS * POINTS; i++) {
        gsize x = (column * POINTS + i % POINTS) * image->width / (COLUMNS * POINTS);
        gsize y = (row * POINTS + i / POINTS) * image->height / (ROWS * POINTS);

        for (int c = 0; c < 3; c++)
            sums[c] += image->pixels[(y * image->width + x) * 3 + c];
    }
    for (int c = 0; c < 3; c++)
        color[c] = (guint8)(sums[c] / (POINTS * POINTS));
}

/* Against the last frame that was kept, so that slow change adds up. */
static gboolean is_duplicate(VsFrameSource *source, const VsImage *image)
{
    Sketch sketch;
    int total = 0, largest = 0;

    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            sketch_cell(image, column, row, sketch.cells[row][column]);
            for (int c = 0; c < 3; c++) {
                int change =
                    abs(sketch.cells[row][column][c] - source->last_kept.cells[row][column][c]);

                total += change;
                largest = MAX(largest, change);
            }
        }
    }
    if (source->kept > 0 && total <= MEAN_CHANGE * ROWS * COLUMNS * 3 && largest <= LARGEST_CHANGE)
        return TRUE;
    source->last_kept = sketch;
    return FALSE;
}

static VsFate judge(VsFrameSource *source, const VsPick *pick, const VsImage *image)
{
    gboolean thins = source->plan->selection->drop_duplicates && !pick->exact;

    if (pick->screened && vs_image_is_out_of_body(image))
        return VS_FATE_OUT_OF_BODY;
    if (thins && vs_image_is_blank(image))
        return VS_FATE_BLANK;
    return thins && is_duplicate(source, image) ? VS_FATE_DUPLICATE : VS_FATE_KEPT;
}

static VsImage *crop(VsImage *image, VsBox box, GError **error)
{
    if (box.width == image->width && box.height == image->height)
        return vs_image_ref(image);

    VsImage *part = vs_image_new(box.width, box.height, error);

    for (gsize y = 0; part && y < (gsize)box.height; y++)
        memcpy(part->pixels + y * box.width * 3,
               image->pixels + ((box.y + y) * image->width + box.x) * 3, (gsize)box.width * 3);
    return part;
}

static gboolean read_frame(VsFrameSource *source, VsVideoFrame *frame, GError **error)
{
    const VsClip *clip = frame->pick->clip;
    g_autoptr(GError) failure = NULL;

    if (!source->reader && !(source->reader = vs_video_reader_new(clip->video, error)))
        return FALSE;

    g_autoptr(VsImage) whole = vs_video_read(source->reader, frame->number, &failure);

    if (g_error_matches(failure, VS_ERROR, VS_ERROR_BAD_INPUT))
        return TRUE;
    if (!whole) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (source->plan->selection->mask_text)
        vs_text_paint_out(whole, clip->backdrop.text);

    g_autoptr(VsImage) image = crop(whole, frame->pick->box, error);

    if (!image)
        return FALSE;
    frame->fate = judge(source, frame->pick, image);
    if (frame->fate == VS_FATE_KEPT)
        frame->image = g_steal_pointer(&image);
    return TRUE;
}

static void end_pick(VsFrameSource *source, const VsPick *pick)
{
    if (source->damaged > 0)
        vs_video_problems_add(source->plan->problems, VS_PROBLEM_UNREADABLE,
                              pick->clip->video->path,
                              g_dngettext(GETTEXT_PACKAGE, "%u damaged frame is left out",
                                          "%u damaged frames are left out", source->damaged),
                              source->damaged);
    g_clear_pointer(&source->reader, vs_video_reader_free);
    source->pick++;
    source->index = source->kept = source->damaged = 0;
}

static void advance(VsFrameSource *source, VsVideoFrame *frame)
{
    const VsPick *picks = (const VsPick *)source->plan->picks->data;

    while (picks[source->pick].numbers->len == 0)
        source->pick++;

    const VsPick *pick = &picks[source->pick];

    *frame = (VsVideoFrame){pick, source->index, g_array_index(pick->numbers, guint, source->index),
                            VS_FATE_DAMAGED, NULL};
    if (!read_frame(source, frame, &source->error))
        return;
    source->fates[frame->fate]++;
    source->kept += frame->fate == VS_FATE_KEPT;
    source->damaged += frame->fate == VS_FATE_DAMAGED;
    if (++source->index == pick->numbers->len)
        end_pick(source, pick);
}

gboolean vs_frame_source_next(VsFrameSource *source, VsVideoFrame *frame, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->mutex);

    if (!source->error)
        advance(source, frame);
    if (source->error)
        g_propagate_error(error, g_error_copy(source->error));
    return !source->error;
}

gboolean vs_frame_source_tally(const VsFrameSource *source, guint *fates, GError **error)
{
    memcpy(fates, source->fates, sizeof source->fates);
    return fates[VS_FATE_KEPT] > 0 ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("No frame of “%s” is left. Damaged: %u, blank: %u, likely out of body: %u"),
                   vs_file_label(source->plan->selection->footage->path), fates[VS_FATE_DAMAGED],
                   fates[VS_FATE_BLANK], fates[VS_FATE_OUT_OF_BODY]);
}
