#include "app/project/objects.h"
#include "app/review/questions.h"
#include "app/review/report-parts.h"
#include "engine/base/resize.h"

#include <glib/gi18n-lib.h>

enum { PICTURE_WIDTH = 256, BOX_LINE = 2 };

void vs_review_case_free(gpointer data)
{
    VsReviewCase *self = data;

    g_ptr_array_unref(self->votes);
    g_free(self->title);
    g_strfreev(self->sayings);
    for (guint side = 0; side < VS_REVIEW_SIDES; side++)
        g_clear_pointer(&self->pictures[side], vs_image_unref);
    g_free(self);
}

char *vs_case_list_rest(const VsCaseList *list)
{
    return list->cases->len > VS_SHOWN_CASES
               ? g_strdup_printf(_("These are %d of %u. %s has every answer."), VS_SHOWN_CASES,
                                 list->cases->len, VS_REVIEW_ANSWERS)
               : NULL;
}

static const char *version_title(const VsVotes *votes, const VsVote *vote, guint side)
{
    return ((const VsRunVersion *)votes->versions->pdata[vote->versions[side]])->title;
}

/* A real frame's name may tell the patient. */
static char *title_of(const VsVotes *votes, const VsVote *vote)
{
    if (!vote->pictures[0]->run)
        return g_strdup_printf(_("A real frame: item %u of review %d"), vote->position + 1,
                               (int)vote->review->id);
    if (vs_review_picture_is_of_patient(vote->pictures[0]))
        return g_strdup_printf(_("A real frame’s translation: item %u of review %d"),
                               vote->position + 1, (int)vote->review->id);
    if (vote->review->kind == VS_REVIEW_COMPARE)
        return g_strdup_printf(_("%s by %s and by %s"), vote->pictures[0]->frame,
                               version_title(votes, vote, 0), version_title(votes, vote, 1));
    return g_strdup_printf(_("%s by %s"), vote->pictures[0]->frame, version_title(votes, vote, 0));
}

static char *saying_of(const VsVotes *votes, const VsVote *vote)
{
    GString *line =
        g_string_new(((const VsReviewer *)votes->reviewers->pdata[vote->reviewer])->title);

    g_string_append(line, ": ");
    if (vote->choice == VS_CHOICE_LEFT || vote->choice == VS_CHOICE_RIGHT)
        g_string_append_printf(line, _("Prefers %s"),
                               version_title(votes, vote, vote->choice == VS_CHOICE_RIGHT));
    else
        g_string_append(line, _(vs_choice_option(vote->choice)->title));
    for (VsReason reason = 0; reason < VS_REASON_COUNT; reason++) {
        if (vote->answer->reasons >> reason & 1)
            g_string_append_printf(line, " · %s", _(vs_reason_option(reason)->title));
    }
    if (vote->answer->comment)
        g_string_append_printf(line, _(" · “%s”"), vote->answer->comment);
    return g_string_free(line, FALSE);
}

static int pixel_at(double share, int length)
{
    return (int)(CLAMP(share, 0, 1) * (length - 1));
}

static void draw_box(VsImage *image, VsPlace place)
{
    const int left = pixel_at(place.x, image->width);
    const int right = pixel_at(place.x + place.width, image->width);
    const int top = pixel_at(place.y, image->height);
    const int bottom = pixel_at(place.y + place.height, image->height);
    static const guint8 yellow[] = {255, 225, 77};

    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            if (MIN(x - left, right - x) < BOX_LINE || MIN(y - top, bottom - y) < BOX_LINE)
                memcpy(image->pixels + ((((gsize)y * image->width) + x) * 3), yellow, 3);
        }
    }
}

/* A picture that cannot be read only leaves its case without one. */
static VsImage *draw_picture(const GPtrArray *subject, guint side, const char *project_folder)
{
    const VsReviewPicture *picture = vs_subject_vote(subject, 0)->pictures[side];
    g_autoptr(VsImage) shown = picture && !vs_review_picture_is_of_patient(picture)
                                   ? vs_object_read_image(project_folder, picture->shown, NULL)
                                   : NULL;

    if (!shown)
        return NULL;

    const VsSize size = {PICTURE_WIDTH,
                         CLAMP(PICTURE_WIDTH * shown->height / shown->width, 1, 2 * PICTURE_WIDTH)};
    VsImage *small = vs_image_resize(shown, NULL, size, NULL);

    for (guint i = 0; small && i < subject->len; i++) {
        if (vs_subject_vote(subject, i)->answer->place.width > 0)
            draw_box(small, vs_subject_vote(subject, i)->answer->place);
    }
    return small;
}

static void add_case(GPtrArray *cases, GPtrArray *subject, const VsVotes *votes,
                     const char *project_folder)
{
    VsReviewCase *self = g_new(VsReviewCase, 1);

    *self = (VsReviewCase){.votes = g_ptr_array_ref(subject),
                           .title = title_of(votes, subject->pdata[0]),
                           .sayings = g_new0(char *, subject->len + 1)};
    for (guint i = 0; i < subject->len; i++)
        self->sayings[i] = saying_of(votes, subject->pdata[i]);
    for (guint side = 0; cases->len < VS_SHOWN_CASES && side < VS_REVIEW_SIDES; side++)
        self->pictures[side] = draw_picture(subject, side, project_folder);
    g_ptr_array_add(cases, self);
}

static gboolean has_remark(const GPtrArray *subject)
{
    for (guint i = 0; i < subject->len; i++) {
        const VsAnswer *answer = vs_subject_vote(subject, i)->answer;

        if (answer->comment || answer->place.width > 0)
            return TRUE;
    }
    return FALSE;
}

void vs_report_add_cases(VsReviewReport *report, const char *project_folder)
{
    for (VsReviewKind kind = 0; kind < VS_REVIEW_KIND_COUNT; kind++) {
        g_autoptr(GPtrArray) counted = vs_votes_gather(report->votes, kind, VS_GATHER_BY_LABEL);
        g_autoptr(GPtrArray) every = vs_votes_gather(report->votes, kind, VS_GATHER_EVERY);

        for (guint i = 0; i < counted->len; i++) {
            if (!vs_subject_is_unanimous(counted->pdata[i]))
                add_case(report->lists[VS_DISAGREEMENTS].cases, counted->pdata[i], report->votes,
                         project_folder);
        }
        for (guint i = 0; i < every->len; i++) {
            if (has_remark(every->pdata[i]))
                add_case(report->lists[VS_REMARKS].cases, every->pdata[i], report->votes,
                         project_folder);
        }
    }
}
