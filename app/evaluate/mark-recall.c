/* Registration: is the virtual frame that is most like a translation from the right place? */
#include "app/evaluate/marks.h"
#include "app/navigate/atlas.h"

#include <glib/gi18n-lib.h>

/* The virtual frames that are searched in one anatomy. */
typedef struct {
    GPtrArray *frames;
    gboolean own_path; /* they are those of the real frames' partners, for want of others */
    VsAtlas *atlas;
} Search;

typedef struct {
    VsRetrieval *retrieval;
    GHashTable *searches; /* by anatomy */
} Recall;

static void free_search(gpointer data)
{
    Search *search = data;

    g_clear_pointer(&search->atlas, vs_atlas_free);
    g_ptr_array_unref(search->frames);
    g_free(search);
}

static void free_recall(gpointer data)
{
    Recall *self = data;

    g_hash_table_unref(self->searches);
    g_clear_pointer(&self->retrieval, vs_retrieval_free);
    g_free(self);
}

/* In use nobody has rendered the scope's own path, so that is left out. */
static Search *search_new(const VsCases *cases, const VsAnatomy *anatomy)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    Search *search = g_new0(Search, 1);

    for (const VsCase *one = cases->list; one < cases->list + cases->count; one++)
        if (one->anatomy == anatomy && one->partner)
            g_hash_table_add(paths, one->partner->group);
    search->frames = vs_anatomy_without(anatomy, paths, &search->own_path);
    return search;
}

static gboolean is_near(const VsFrame *frame, const VsCase *one)
{
    return frame && frame != one->partner &&
           vs_pose_distance(frame->pose, one->pose) <= VS_REGISTERED_MM;
}

typedef struct {
    guint posed, asked, reachable, on_own_path, searched;
} Tally;

static Tally plan_searches(Recall *self, const VsCases *cases)
{
    Tally tally = {0};

    for (const VsCase *one = cases->list; one < cases->list + cases->count; one++) {
        tally.posed += one->pose != NULL;
        if (!one->pose || !one->anatomy)
            continue;

        Search *search = g_hash_table_lookup(self->searches, one->anatomy);
        gboolean reachable = FALSE;

        if (!search) {
            search = search_new(cases, one->anatomy);
            tally.searched += search->frames->len;
            g_hash_table_insert(self->searches, (gpointer)one->anatomy, search);
        }
        for (guint i = 0; !reachable && i < search->frames->len; i++)
            reachable = is_near(search->frames->pdata[i], one);
        tally.asked++;
        tally.reachable += reachable;
        tally.on_own_path += search->own_path;
    }
    return tally;
}

static gboolean load(Recall *self, const VsEvaluation *evaluation, GError **error)
{
    g_autoptr(GPtrArray) searches = g_hash_table_get_values_as_ptr_array(self->searches);

    self->retrieval = vs_retrieval_new(evaluation->job, evaluation->engine, error);
    for (guint i = 0; self->retrieval && i < searches->len; i++) {
        Search *search = searches->pdata[i];

        search->atlas = vs_atlas_new(evaluation->job, self->retrieval,
                                     vs_project_folder(evaluation->project), search->frames, error);
        if (!search->atlas)
            return FALSE;
    }
    return self->retrieval != NULL;
}

static gboolean mark(gpointer data, const VsCase *one, const VsImage *image, VsBox view,
                     double *marks, GError **error)
{
    const Search *search = g_hash_table_lookup(((Recall *)data)->searches, one->anatomy);
    VsMatch match;

    if (!search || !one->pose)
        return TRUE;
    if (!vs_atlas_find(search->atlas, image, view, one->partner, &match, error))
        return FALSE;
    marks[0] = is_near(match.frame, one);
    return TRUE;
}

static const char *what_is_missing(const VsCases *cases, Tally tally)
{
    if (tally.posed == 0 && cases->anatomies->list->len > 0)
        return _("This needs the true poses of these real frames: their own, or those of virtual "
                 "frames of the same names.");
    return vs_why_no_anatomy(cases->anatomies);
}

static void explain(VsEvaluation *evaluation, VsScoreTable *table, Tally tally)
{
    g_autofree char *own_path =
        g_strdup_printf(_(" Real frames whose anatomy has no other path, so that only their "
                          "partner is left out, which is easier: %u."),
                        tally.on_own_path);

    vs_marks_explain(
        evaluation, table, tally.asked,
        g_strdup_printf(
            _("The share whose best match was taken within %g mm of them. Retrieval is by %s, and "
              "not by the paper’s R2Former. It searches the virtual frames of the same anatomy on "
              "other paths: %u in all. Real frames that have one of those so near: %u.%s “Virtual” "
              "asks with the paired virtual frames."),
            VS_REGISTERED_MM, evaluation->report->retrieval, tally.searched, tally.reachable,
            tally.on_own_path > 0 ? own_path : ""));
}

gboolean vs_add_recall_marker(VsEvaluation *evaluation, GPtrArray *viewers, GError **error)
{
    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "registration", _("Is their place found?"));
    Recall *self = g_new0(Recall, 1);
    GError *cause = NULL;

    self->searches = g_hash_table_new_full(NULL, NULL, NULL, free_search);

    const Tally tally = plan_searches(self, evaluation->cases);

    if (tally.asked == 0) {
        table->missing = g_strdup(what_is_missing(evaluation->cases, tally));
        free_recall(self);
        return TRUE;
    }
    if (!load(self, evaluation, &cause)) {
        free_recall(self);
        return vs_score_table_go_without(
            table,
            _("This needs a retrieval network and all posed virtual frames, and one of "
              "them could not be had."),
            cause, error);
    }

    const char *identity = vs_retrieval_identity(self->retrieval);

    evaluation->report->retrieval = g_strdup(vs_retrieval_name(self->retrieval));
    explain(evaluation, table, tally);
    vs_add_marker(evaluation, viewers,
                  (VsMarker){{VS_MARK_RECALL, 1}, identity, TRUE, mark, self, free_recall});
    return TRUE;
}
