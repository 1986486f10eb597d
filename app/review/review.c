#include "app/review/review.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const char *const kind_names[VS_REVIEW_KIND_COUNT] = {"quality", "real-or-generated",
                                                             "which-is-better"};

const char *vs_review_kind_name(VsReviewKind kind)
{
    return kind_names[kind];
}

gboolean vs_review_kind_parse(const char *name, VsReviewKind *kind, GError **error)
{
    for (*kind = 0; *kind < VS_REVIEW_KIND_COUNT; (*kind)++)
        if (g_ascii_strcasecmp(name, kind_names[*kind]) == 0)
            return TRUE;
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is no kind of review. There are %s, %s and %s"), name, kind_names[0],
                   kind_names[1], kind_names[2]);
}

static void clear_class(gpointer data)
{
    g_free(((VsShownClass *)data)->name);
}

GArray *vs_shown_classes_new(void)
{
    GArray *classes = g_array_new(FALSE, TRUE, sizeof(VsShownClass));

    g_array_set_clear_func(classes, clear_class);
    return classes;
}

void vs_review_picture_copy(VsReviewPicture *copy, const VsReviewPicture *picture)
{
    *copy = (VsReviewPicture){.kept = picture->kept,
                              .run = g_strdup(picture->run),
                              .identity = g_strdup(picture->identity),
                              .step = picture->step,
                              .frame = g_strdup(picture->frame),
                              .group = g_strdup(picture->group),
                              .score = picture->score,
                              .shown = g_strdup(picture->shown),
                              .label = g_strdup(picture->label),
                              .label_digest = g_strdup(picture->label_digest),
                              .classes = picture->classes ? g_array_ref(picture->classes) : NULL};
}

void vs_review_picture_clear(VsReviewPicture *picture)
{
    g_free(picture->run);
    g_free(picture->identity);
    g_free(picture->frame);
    g_free(picture->group);
    g_free(picture->shown);
    g_free(picture->label);
    g_free(picture->label_digest);
    g_clear_pointer(&picture->classes, g_array_unref);
    *picture = (VsReviewPicture){0};
}

static void clear_item(gpointer data)
{
    VsReviewItem *item = data;

    for (guint side = 0; side < VS_REVIEW_SIDES; side++)
        vs_review_picture_clear(&item->sides[side]);
}

VsReview *vs_review_new(VsReviewKind kind)
{
    VsReview *review = g_atomic_rc_box_new0(VsReview);

    review->uid = g_uuid_string_random();
    review->kind = kind;
    review->created = g_get_real_time() / G_USEC_PER_SEC;
    review->items = g_array_new(FALSE, TRUE, sizeof(VsReviewItem));
    g_array_set_clear_func(review->items, clear_item);
    return review;
}

VsReview *vs_review_ref(VsReview *review)
{
    return g_atomic_rc_box_acquire(review);
}

static void clear_review(gpointer data)
{
    VsReview *review = data;

    g_free(review->uid);
    g_array_unref(review->items);
}

void vs_review_unref(VsReview *review)
{
    g_atomic_rc_box_release_full(review, clear_review);
}

gboolean vs_review_picture_is_of_patient(const VsReviewPicture *picture)
{
    return !picture->run || !*picture->frame;
}

gboolean vs_review_is_to_virtual(const VsReview *review)
{
    const VsReviewPicture *first = review->items->len > 0 ? vs_review_item(review, 0)->sides : NULL;

    return first && first->run && vs_review_picture_is_of_patient(first);
}

gboolean vs_review_has_real_frames(const VsReview *review)
{
    for (guint i = 0; i < review->items->len; i++)
        if (vs_review_picture_is_of_patient(vs_review_item(review, i)->sides))
            return TRUE;
    return FALSE;
}

static void store_picture(VsDatabase *database, const VsReview *review, guint position, guint side)
{
    const VsReviewPicture *picture = &vs_review_item(review, position)->sides[side];

    vs_database_run(database, "INSERT INTO review_pictures VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
                    VS_VALUES(VS_NUMBER(review->id), VS_NUMBER(position), VS_NUMBER(side),
                              picture->kept ? VS_NUMBER(picture->kept) : VS_NULL,
                              VS_TEXT(picture->run), VS_TEXT(picture->identity),
                              VS_NUMBER(picture->step), VS_TEXT(picture->frame),
                              VS_TEXT(picture->group),
                              isnan(picture->score) ? VS_NULL : VS_REAL_NUMBER(picture->score),
                              VS_TEXT(picture->shown), VS_TEXT(picture->label),
                              VS_TEXT(picture->label_digest)));
    for (guint i = 0; picture->classes && i < picture->classes->len; i++) {
        const VsShownClass *class = &g_array_index(picture->classes, VsShownClass, i);

        vs_database_run(database, "INSERT INTO review_classes VALUES (?,?,?,?,?,?,?,?)",
                        VS_VALUES(VS_NUMBER(review->id), VS_NUMBER(position), VS_NUMBER(side),
                                  VS_NUMBER(i), VS_TEXT(class->name), VS_NUMBER(class->color),
                                  VS_REAL_NUMBER(class->x), VS_REAL_NUMBER(class->y)));
    }
}

void vs_review_store(VsDatabase *database, VsReview *review)
{
    review->id = vs_database_run(database, "INSERT INTO reviews VALUES (NULL,?,?,?,?,?)",
                                 VS_VALUES(VS_TEXT(review->uid), VS_NUMBER(review->kind),
                                           VS_NUMBER(review->worst_first), VS_NUMBER(review->seed),
                                           VS_NUMBER(review->created)));
    for (guint position = 0; position < review->items->len; position++) {
        vs_database_run(database, "INSERT INTO review_items VALUES (?,?,?)",
                        VS_VALUES(VS_NUMBER(review->id), VS_NUMBER(position),
                                  VS_NUMBER(vs_review_item(review, position)->first)));
        for (guint side = 0; side < vs_review_kind_sides(review->kind); side++)
            store_picture(database, review, position, side);
    }
}

static void load_items(VsDatabase *database, VsReview *review)
{
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database, "SELECT position, first FROM review_items WHERE review = ? ORDER BY position",
        VS_VALUES(VS_NUMBER(review->id)));

    while (vs_database_next(database, row)) {
        const int next = (int)review->items->len;
        const int position = vs_database_number(database, row, 0, next, next);
        VsReviewItem item = {.first = vs_database_number(database, row, 1, 0, position)};

        for (guint side = 0; side < vs_review_kind_sides(review->kind); side++)
            item.sides[side] = (VsReviewPicture){.frame = g_strdup(""),
                                                 .group = g_strdup(""),
                                                 .score = NAN,
                                                 .shown = g_strdup(""),
                                                 .classes = vs_shown_classes_new()};
        g_array_append_val(review->items, item);
    }
}

/* From a row that begins with a position and a side. */
static VsReviewPicture *picture_at(VsDatabase *database, const VsReview *review, sqlite3_stmt *row)
{
    int position = vs_database_number(database, row, 0, 0, (int)review->items->len - 1);
    int side = vs_database_number(database, row, 1, 0, (int)vs_review_kind_sides(review->kind) - 1);

    return &vs_review_item(review, position)->sides[side];
}

static void load_words(char **words, sqlite3_stmt *row, int column)
{
    char *found = vs_database_words(row, column);

    if (!found)
        return;
    g_free(*words);
    *words = found;
}

static void load_pictures(VsDatabase *database, VsReview *review)
{
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database,
        "SELECT position, side, kept, run, identity, step, frame_name, group_name, score, shown,"
        " label, label_digest FROM review_pictures WHERE review = ?",
        VS_VALUES(VS_NUMBER(review->id)));

    while (vs_database_next(database, row)) {
        VsReviewPicture *picture = picture_at(database, review, row);

        picture->kept = sqlite3_column_int64(row, 2);
        load_words(&picture->run, row, 3);
        load_words(&picture->identity, row, 4);
        picture->step = sqlite3_column_int(row, 5);
        load_words(&picture->frame, row, 6);
        load_words(&picture->group, row, 7);
        if (sqlite3_column_type(row, 8) != SQLITE_NULL)
            picture->score = sqlite3_column_double(row, 8);
        load_words(&picture->shown, row, 9);
        load_words(&picture->label, row, 10);
        load_words(&picture->label_digest, row, 11);
    }
}

static void load_classes(VsDatabase *database, VsReview *review)
{
    g_autoptr(sqlite3_stmt) row =
        vs_database_query(database,
                          "SELECT position, side, name, color, x, y FROM review_classes"
                          " WHERE review = ? ORDER BY position, side, number",
                          VS_VALUES(VS_NUMBER(review->id)));

    while (vs_database_next(database, row)) {
        const VsShownClass class = {g_utf8_make_valid(vs_database_text(row, 2), -1),
                                    vs_database_number(database, row, 3, 0, 0xffffff),
                                    sqlite3_column_double(row, 4), sqlite3_column_double(row, 5)};

        g_array_append_val(picture_at(database, review, row)->classes, class);
    }
}

/* All of them for an `id` of 0. */
static GPtrArray *load(VsDatabase *database, gint64 id)
{
    GPtrArray *reviews = g_ptr_array_new_with_free_func((GDestroyNotify)vs_review_unref);
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database,
        "SELECT id, uid, kind, worst_first, seed, created FROM reviews WHERE ? IN (0, id)"
        " AND id IN (SELECT review FROM review_items) ORDER BY id",
        VS_VALUES(VS_NUMBER(id)));

    while (vs_database_next(database, row)) {
        VsReview *review =
            vs_review_new(vs_database_number(database, row, 2, 0, VS_REVIEW_KIND_COUNT - 1));

        review->id = sqlite3_column_int64(row, 0);
        load_words(&review->uid, row, 1);
        review->worst_first = vs_database_number(database, row, 3, FALSE, TRUE);
        review->seed = (guint64)sqlite3_column_int64(row, 4);
        review->created = sqlite3_column_int64(row, 5);
        load_items(database, review);
        load_pictures(database, review);
        load_classes(database, review);
        g_ptr_array_add(reviews, review);
    }
    return reviews;
}

GPtrArray *vs_reviews_load(VsDatabase *database)
{
    return load(database, 0);
}

VsReview *vs_review_read(const char *project_folder, gint64 id, GError **error)
{
    g_autoptr(VsDatabase) database = vs_database_begin(project_folder, VS_DATABASE_READ, error);
    g_autoptr(GPtrArray) found = database ? load(database, id > 0 ? id : -1) : NULL;

    if (!found || !vs_database_check(database, error))
        return NULL;
    if (found->len == 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The project has no review %d"), (int)id);
        return NULL;
    }
    return vs_review_ref(found->pdata[0]);
}
