#include "app/export/reviewed.h"

#include "app/project/document.h"
#include "app/review/questions.h"

#include <glib/gi18n-lib.h>

static const char *const verdict_names[] = {
    [VS_CHOICE_NONE] = VS_UNREVIEWED,
    [VS_CHOICE_ACCEPT] = "accepted",
    [VS_CHOICE_REJECT] = VS_REJECTED,
    [VS_CHOICE_UNSURE] = VS_DOUBTED,
};

void vs_export_find_relabelled(const VsExportPlan *plan)
{
    /* The one in which reviews read labels, whatever this export mixes in or marks. */
    g_autoptr(VsNumbering) numbering = vs_numbering_of_domain(plan->snapshot, plan->source);

    for (guint i = 0; i < plan->items->len; i++) {
        VsExportItem *item = vs_export_plan_item(plan, i);

        if (!item->pick.verdict)
            continue;

        g_autoptr(VsMask) mask = item->has_label
                                     ? vs_numbering_read_edited(numbering, item->frame,
                                                                vs_pick_id(&item->pick), NULL, NULL)
                                     : NULL;
        g_autofree char *digest = mask ? vs_pick_label_digest(&item->pick, mask) : NULL;

        item->relabelled = g_strcmp0(digest, item->pick.verdict->label_digest) != 0;
    }
}

void vs_export_describe_reviews(const VsExportPlan *plan, JsonObject *object)
{
    static const char *const takings[] = {"not-rejected", "accepted", "all"};
    const VsExportCounts counts = vs_export_plan_count(plan);
    JsonObject *review = vs_json_add_object(object, "review");

    json_object_set_string_member(review, "keeps", takings[plan->options.review.taking]);
    for (gsize choice = 0; choice < G_N_ELEMENTS(verdict_names); choice++)
        json_object_set_int_member(review, verdict_names[choice], counts.verdicts[choice]);
    json_object_set_int_member(review, "rejected_left_out", counts.rejected);
    json_object_set_int_member(review, "unreviewed_left_out", counts.unreviewed);
    json_object_set_int_member(review, "earlier_pictures", counts.earlier);
    json_object_set_int_member(review, "replaced_pictures", counts.replaced);
    json_object_set_int_member(review, "edits_unused", counts.unused_edits);
    json_object_set_int_member(review, "labels_changed", counts.relabelled);
}

void vs_export_describe_verdict(const VsExportItem *item, JsonObject *entry)
{
    const VsVerdict *verdict = item->pick.verdict;

    if (!verdict) {
        json_object_set_null_member(entry, "review");
        return;
    }

    JsonObject *review = vs_json_add_object(entry, "review");

    json_object_set_string_member(review, "verdict", verdict_names[verdict->choice]);
    json_object_set_int_member(review, "accepted", verdict->accepted);
    json_object_set_int_member(review, "rejected", verdict->rejected);
    json_object_set_int_member(review, "unsure", verdict->unsure);

    JsonArray *reasons = vs_json_add_array(review, "reasons");

    for (VsReason reason = 0; reason < VS_REASON_COUNT; reason++)
        if (verdict->reasons >> reason & 1)
            json_array_add_string_element(reasons, vs_reason_option(reason)->name);
    json_object_set_boolean_member(review, "earlier_picture", vs_pick_is_earlier(&item->pick));
    json_object_set_boolean_member(review, "label_changed", item->relabelled);
}

void vs_export_tell_reviews(const VsExportPlan *plan, GString *text)
{
    const VsExportCounts counts = vs_export_plan_count(plan);
    const guint *verdicts = counts.verdicts;
    const guint unreviewed = verdicts[VS_CHOICE_NONE] + counts.unreviewed;

    if (verdicts[VS_CHOICE_NONE] < counts.translated || counts.rejected > 0)
        g_string_append_printf(
            text, _("Reviewers accepted %u, rejected %u and were unsure of %u.\n"),
            verdicts[VS_CHOICE_ACCEPT], verdicts[VS_CHOICE_REJECT] + counts.rejected,
            verdicts[VS_CHOICE_UNSURE] + counts.unsure);
    g_string_append_printf(
        text,
        g_dngettext(GETTEXT_PACKAGE, "%u translation has been reviewed by nobody.\n",
                    "%u translations have been reviewed by nobody.\n", unreviewed),
        unreviewed);
    if (counts.earlier > 0)
        g_string_append_printf(
            text,
            g_dngettext(
                GETTEXT_PACKAGE,
                "%u picture is from earlier in the run, as it was accepted or edited.\n",
                "%u pictures are from earlier in the run, as they were accepted or edited.\n",
                counts.earlier),
            counts.earlier);
    if (counts.replaced > 0)
        g_string_append_printf(
            text,
            g_dngettext(
                GETTEXT_PACKAGE,
                "%u frame has a new picture since its verdict, and counts as unreviewed.\n",
                "%u frames have new pictures since their verdicts, and count as unreviewed.\n",
                counts.replaced),
            counts.replaced);
    if (counts.unused_edits > 0)
        g_string_append_printf(
            text,
            g_dngettext(GETTEXT_PACKAGE,
                        "%u edit is not used, since it was drawn on an earlier picture.\n",
                        "%u edits are not used, since they were drawn on earlier pictures.\n",
                        counts.unused_edits),
            counts.unused_edits);
    if (counts.relabelled > 0)
        g_string_append_printf(
            text,
            g_dngettext(GETTEXT_PACKAGE, "%u label has changed since its picture's verdict.\n",
                        "%u labels have changed since their pictures' verdicts.\n",
                        counts.relabelled),
            counts.relabelled);
}
