#include "app/export/picks.h"

#include "app/project/objects.h"
#include "app/review/questions.h"

#include <glib/gi18n-lib.h>

struct VsPicks {
    VsKeptSet *kept;
    VsVerdicts *verdicts;
};

VsPicks *vs_picks_read(const char *project_folder, VsProjectSnapshot *snapshot, const char *run,
                       const VsTranslations *translations, GError **error)
{
    g_autoptr(VsPicks) picks = g_atomic_rc_box_new0(VsPicks);

    picks->kept = vs_kept_read(project_folder, snapshot, run, translations, error);
    picks->verdicts = picks->kept ? vs_verdicts_read(project_folder, error) : NULL;
    return picks->verdicts ? g_steal_pointer(&picks) : NULL;
}

VsPicks *vs_picks_ref(VsPicks *picks)
{
    return g_atomic_rc_box_acquire(picks);
}

static void clear_picks(gpointer data)
{
    VsPicks *picks = data;

    g_clear_pointer(&picks->kept, vs_kept_unref);
    g_clear_pointer(&picks->verdicts, vs_verdicts_free);
}

void vs_picks_unref(VsPicks *picks)
{
    g_atomic_rc_box_release_full(picks, clear_picks);
}

const VsKeptSet *vs_picks_kept(const VsPicks *picks)
{
    return picks->kept;
}

static VsPicked pick_of(const VsPicks *picks, const VsFrame *frame, const VsKept *kept)
{
    const gboolean has_own_label = kept && vs_kept_source(picks->kept) == VS_SYNTHETIC;
    const VsAnnotation *edit = vs_frame_edit(frame, has_own_label ? kept->id : 0);

    if (!kept)
        return (VsPicked){.edit = edit};
    return (VsPicked){.kept = kept,
                      .verdict =
                          vs_verdicts_find(picks->verdicts, kept->id, edit ? edit->digest : NULL),
                      .edit = edit};
}

VsPicked vs_picks_current(const VsPicks *picks, const VsFrame *frame)
{
    const GPtrArray *pictures = vs_kept_of_frame(picks->kept, frame);
    VsPicked pick = pick_of(picks, frame, vs_kept_current(picks->kept, frame));

    for (guint i = 0; pictures && i < pictures->len; i++) {
        const VsPicked other = pick_of(picks, frame, pictures->pdata[i]);

        pick.had_verdict |= other.verdict && !pick.verdict;
        pick.had_edit |= other.edit && !pick.edit;
    }
    return pick;
}

/* Whether a person's work speaks for exporting the picture. */
static gboolean is_vouched_for(const VsPicked *pick, VsReviewFilter filter)
{
    const VsChoice choice = vs_pick_choice(pick);

    return choice == VS_CHOICE_ACCEPT ||
           (vs_pick_id(pick) && choice != VS_CHOICE_REJECT && filter.taking != VS_TAKE_ACCEPTED);
}

VsPicked vs_picks_choose(const VsPicks *picks, const VsFrame *frame, VsReviewFilter filter)
{
    const GPtrArray *pictures = vs_kept_of_frame(picks->kept, frame);
    const VsPicked current = vs_picks_current(picks, frame);

    if (!pictures || filter.newest_only || is_vouched_for(&current, filter) ||
        vs_pick_choice(&current) == VS_CHOICE_REJECT)
        return current;
    for (guint i = pictures->len; i-- > 0;) {
        const VsPicked earlier = pick_of(picks, frame, pictures->pdata[i]);

        if (is_vouched_for(&earlier, filter))
            return earlier;
    }
    return current;
}

static char *rejection_text(const VsPicked *pick)
{
    GString *text = g_string_new(_("A reviewer rejected it"));
    const char *joint = ": ";

    for (VsReason reason = 0; reason < VS_REASON_COUNT; reason++) {
        if (!(pick->verdict->reasons >> reason & 1))
            continue;
        g_string_append(g_string_append(text, joint), _(vs_reason_option(reason)->title));
        joint = ", ";
    }
    if (vs_pick_awaits_verdict(pick))
        g_string_append_printf(text, ". %s",
                               _("Its label has been edited since, so review it again"));
    return g_string_free_and_steal(text);
}

char *vs_pick_refusal(const VsPicked *pick, VsReviewFilter filter, const char **reason)
{
    const VsChoice choice = vs_pick_choice(pick);

    if (choice == VS_CHOICE_REJECT && filter.taking != VS_TAKE_ALL) {
        *reason = VS_REJECTED;
        return rejection_text(pick);
    }
    if (choice == VS_CHOICE_ACCEPT || filter.taking != VS_TAKE_ACCEPTED)
        return NULL;
    *reason = choice == VS_CHOICE_UNSURE ? VS_DOUBTED : VS_UNREVIEWED;
    return g_strdup(choice == VS_CHOICE_UNSURE ? _("Its reviewers were unsure")
                                               : _("Nobody has reviewed it"));
}

gboolean vs_picks_were_rejected(const VsPicks *picks, const VsFrame *frame, const VsImage *image)
{
    const GPtrArray *pictures = vs_kept_of_frame(picks->kept, frame);
    g_autofree char *object = pictures ? vs_object_name_image(image) : NULL;

    for (guint i = 0; pictures && i < pictures->len; i++) {
        const VsPicked pick = pick_of(picks, frame, pictures->pdata[i]);

        if (vs_pick_choice(&pick) == VS_CHOICE_REJECT && g_str_equal(pick.kept->object, object))
            return TRUE;
    }
    return FALSE;
}

gboolean vs_pick_awaits_verdict(const VsPicked *pick)
{
    return !pick->verdict ||
           (pick->edit && g_strcmp0(pick->edit->digest, pick->verdict->label_digest) != 0);
}

char *vs_pick_label_digest(const VsPicked *pick, const VsMask *mask)
{
    if (pick->edit)
        return g_strdup(pick->edit->digest);

    g_autofree char *name = vs_object_name_mask(mask);

    return g_strconcat(VS_SOURCE_LABEL, name, NULL);
}
