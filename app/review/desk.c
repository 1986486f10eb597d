#include "app/review/desk.h"

#include "app/project/objects.h"

/* Sittings that began in the project itself have this before the name, as their `uid`. */
#define HERE "here:"

void vs_blind_item_free(VsBlindItem *item)
{
    for (guint side = 0; side < VS_REVIEW_SIDES; side++)
        g_clear_pointer(&item->pictures[side], vs_image_unref);
    g_clear_pointer(&item->label, vs_mask_unref);
    g_clear_pointer(&item->classes, g_array_unref);
    g_free(item);
}

VsDesk *vs_desk_new(const VsDeskKind *calls, gpointer state, VsReviewKind kind, guint count)
{
    VsDesk *desk = g_atomic_rc_box_new(VsDesk);

    *desk = (VsDesk){.calls = calls, .state = state, .kind = kind, .count = count};
    return desk;
}

VsDesk *vs_desk_ref(VsDesk *desk)
{
    return g_atomic_rc_box_acquire(desk);
}

static void clear_desk(gpointer data)
{
    VsDesk *desk = data;

    desk->calls->free_state(desk->state);
    g_free(desk->last_reviewer);
    g_free(desk->answers_path);
}

void vs_desk_unref(VsDesk *desk)
{
    g_atomic_rc_box_release_full(desk, clear_desk);
}

typedef struct {
    char *project;
    VsReview *review;
    char *uid, *reviewer; /* of the sitting */
} ProjectDesk;

static gboolean fill_item(VsBlindItem *item, const ProjectDesk *self, guint position,
                          GError **error)
{
    const VsReviewPicture *sides = vs_review_item(self->review, position)->sides;

    for (guint side = 0; side < vs_review_kind_sides(self->review->kind); side++) {
        item->pictures[side] = vs_object_read_image(self->project, sides[side].shown, error);
        if (!item->pictures[side])
            return FALSE;
    }
    if (!sides[0].label)
        return TRUE;
    item->classes = g_array_ref(sides[0].classes);
    item->label = vs_object_read_mask(self->project, sides[0].label, error);
    return item->label != NULL;
}

static VsBlindItem *read_item(VsDesk *desk, guint position, GError **error)
{
    VsBlindItem *item = g_new0(VsBlindItem, 1);

    if (!fill_item(item, desk->state, position, error))
        g_clear_pointer(&item, vs_blind_item_free);
    return item;
}

static GArray *sit(VsDesk *desk, const char *reviewer, GError **error)
{
    ProjectDesk *self = desk->state;
    g_autofree char *key = vs_reviewer_key(reviewer);
    g_autofree char *uid = g_strconcat(HERE, key, NULL);
    g_autoptr(VsDatabase) database = vs_database_begin(self->project, VS_DATABASE_READ, error);
    g_autoptr(GPtrArray) sittings = database ? vs_sittings_load(database, self->review) : NULL;

    if (!sittings || !vs_database_check(database, error))
        return NULL;
    g_set_str(&self->uid, uid);
    g_set_str(&self->reviewer, reviewer);
    for (guint i = 0; i < sittings->len; i++) {
        const VsSitting *sitting = sittings->pdata[i];

        if (g_str_equal(sitting->uid, uid))
            return g_array_ref(sitting->answers);
    }
    return vs_answers_new(desk->count);
}

static gboolean store(VsDesk *desk, guint position, const VsAnswer *answer, GError **error)
{
    const ProjectDesk *self = desk->state;
    g_autoptr(VsDatabase) database = vs_database_begin(self->project, VS_DATABASE_WRITE, error);

    if (!database)
        return FALSE;

    gint64 sitting = vs_sitting_store(database, self->review->id, self->uid, self->reviewer,
                                      g_get_real_time(), desk->count);

    vs_answer_store(database, sitting, position, answer);
    return vs_database_commit(database, error);
}

static double score(VsDesk *desk, guint position)
{
    return vs_review_item(((const ProjectDesk *)desk->state)->review, position)->sides[0].score;
}

static void free_state(gpointer state)
{
    ProjectDesk *self = state;

    g_free(self->project);
    vs_review_unref(self->review);
    g_free(self->uid);
    g_free(self->reviewer);
    g_free(self);
}

VsDesk *vs_desk_open_review(const char *project_folder, VsReview *review, GError **error)
{
    static const VsDeskKind calls = {read_item, sit, store, score, free_state};
    g_autoptr(VsDatabase) database = vs_database_begin(project_folder, VS_DATABASE_READ, error);

    if (!database)
        return NULL;

    ProjectDesk *self = g_new0(ProjectDesk, 1);
    g_autoptr(VsDesk) desk = vs_desk_new(&calls, self, review->kind, review->items->len);
    g_autoptr(sqlite3_stmt) row =
        vs_database_query(database,
                          "SELECT reviewer FROM sittings WHERE review = ? AND uid GLOB '" HERE
                          "*' ORDER BY revision DESC LIMIT 1",
                          VS_VALUES(VS_NUMBER(review->id)));

    self->project = g_strdup(project_folder);
    self->review = vs_review_ref(review);
    desk->has_real_frames = vs_review_has_real_frames(review);
    desk->to_virtual = vs_review_is_to_virtual(review);
    if (vs_database_next(database, row))
        desk->last_reviewer = vs_database_words(row, 0);
    return vs_database_check(database, error) ? g_steal_pointer(&desk) : NULL;
}
