#include "app/project/run-places.h"

#include "app/datasets/paths.h"
#include "app/project/document.h"
#include "app/project/run-copy.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#define FINGERPRINT "fingerprint"

/* One domain of the project. */
typedef struct {
    VsRunPlaces *places;
    const char *first_project_folder;
    GHashTable *by_name, *by_pixels; /* text to an array of VsFrame */
    GHashTable *used;
    GPtrArray *unknown; /* the frames of an older project that are not yet in `by_pixels` */
} Search;

/* Every frame's object, or NULL where the file has something else. */
static GPtrArray *list_entries(JsonObject *document, const char *list)
{
    g_autoptr(GPtrArray) datasets = vs_json_objects(document, list);
    GPtrArray *entries = g_ptr_array_new();

    for (guint i = 0; datasets && i < datasets->len; i++) {
        GPtrArray *frames = vs_json_objects(datasets->pdata[i], "frames");
        if (frames)
            g_ptr_array_extend_and_steal(entries, frames);
    }
    return entries;
}

static char *print_fingerprint(guint64 fingerprint)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", fingerprint);
}

/* NULL if the picture cannot be read. */
static char *read_fingerprint(const char *path)
{
    g_autoptr(VsImage) image = path ? vs_image_read(path, NULL) : NULL;

    return image ? print_fingerprint(vs_image_fingerprint(image)) : NULL;
}

static gboolean has_size(const char *path, JsonObject *file)
{
    struct stat status;

    return path && stat(path, &status) == 0 && status.st_size == vs_json_count(file, "bytes");
}

static GHashTable *new_index(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static void add_to_index(GHashTable *index, const char *key, VsFrame *frame)
{
    if (!g_hash_table_contains(index, key))
        g_hash_table_insert(index, g_strdup(key), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(index, key), frame);
}

/* Where the run would look for the file, were it in this project. */
static char *expected_path(const Search *search, JsonObject *file)
{
    g_autofree char *written = vs_json_path(file, "path");

    if (!written)
        return NULL;

    g_autofree char *was = g_canonicalize_filename(written, "/");
    g_autofree char *stayed = vs_snapshot_follow_moves(search->places->snapshot, was);
    g_autofree char *way = vs_path_relative(stayed, search->first_project_folder);
    return vs_path_after_move(stayed, way, search->places->project_folder);
}

static int count_common_last_parts(const char *first, const char *second)
{
    const char *a = first + strlen(first), *b = second + strlen(second);
    int parts = 0;

    for (; a > first && b > second && a[-1] == b[-1]; a--, b--)
        parts += a[-1] == '/';
    return parts;
}

/* Among equal pictures the likest path wins, then a mask of the same size, then an unused one. */
static const VsFrame *choose(const Search *search, JsonObject *entry, const char *path,
                             gboolean by_pixels)
{
    const char *fingerprint = vs_json_text(entry, FINGERPRINT);
    const GPtrArray *frames = by_pixels ? g_hash_table_lookup(search->by_pixels, fingerprint)
                                        : g_hash_table_lookup(search->by_name, vs_path_name(path));
    JsonObject *mask = vs_json_object(entry, "mask");
    const VsFrame *best = NULL;
    int best_rank = -1;

    for (guint i = 0; frames && i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];
        int rank = 4 * count_common_last_parts(path, frame->image_path) +
                   !g_hash_table_contains(search->used, frame);

        if (rank + 2 <= best_rank || (mask && !frame->mask_path) ||
            (!by_pixels && ((fingerprint && frame->fingerprint) ||
                            !has_size(frame->image_path, vs_json_object(entry, "image")))))
            continue;
        rank += mask && has_size(frame->mask_path, mask) ? 2 : 0;
        if (rank > best_rank) {
            best = frame;
            best_rank = rank;
        }
    }
    return best;
}

static void learn_pixels(const Search *search)
{
    for (guint i = 0; i < search->unknown->len; i++) {
        VsFrame *frame = search->unknown->pdata[i];
        g_autofree char *fingerprint = read_fingerprint(frame->image_path);

        if (fingerprint)
            add_to_index(search->by_pixels, fingerprint, frame);
    }
    g_ptr_array_set_size(search->unknown, 0);
}

static const VsFrame *find_frame(const Search *search, JsonObject *entry, const char *path)
{
    gboolean has_fingerprint = vs_json_text(entry, FINGERPRINT) != NULL;
    const VsFrame *frame = has_fingerprint ? choose(search, entry, path, TRUE) : NULL;

    frame = frame ? frame : choose(search, entry, path, FALSE);
    if (frame || !has_fingerprint || search->unknown->len == 0)
        return frame;
    learn_pixels(search);
    return choose(search, entry, path, TRUE);
}

guint64 vs_run_places_fingerprint(JsonObject *entry)
{
    const char *text = vs_json_text(entry, FINGERPRINT);

    return text ? g_ascii_strtoull(text, NULL, 16) : 0;
}

void vs_run_places_mark(JsonObject *entry, const VsFrame *frame)
{
    g_autofree char *fingerprint = print_fingerprint(frame->fingerprint);

    if (frame->fingerprint)
        json_object_set_string_member(entry, FINGERPRINT, fingerprint);
}

static void point_at(JsonObject *entry, const VsFrame *frame, gboolean with_mask)
{
    vs_json_put_path(vs_json_object(entry, "image"), "path", frame->image_path);
    vs_run_places_mark(entry, frame);
    if (!with_mask)
        return;
    vs_json_put_path(vs_json_object(entry, "mask"), "path", frame->mask_path);
    json_object_remove_member(entry, "label");
    if (frame->label)
        json_object_set_string_member(entry, "label", frame->label);
}

static gboolean place(const Search *search, JsonObject *entry)
{
    VsRunPlaces *places = search->places;
    JsonObject *image = vs_json_object(entry, "image"), *mask = vs_json_object(entry, "mask");
    g_autofree char *image_path = expected_path(search, image);
    g_autofree char *mask_path = expected_path(search, mask);

    if (!image_path || (mask && !mask_path))
        return FALSE;
    vs_json_put_path(image, "path", image_path);
    if (mask)
        vs_json_put_path(mask, "path", mask_path);
    places->frames++;

    const VsFrame *frame = find_frame(search, entry, image_path);
    if (frame) {
        /* The project may have taken other masks for a frame since. */
        gboolean stays = g_str_equal(frame->image_path, image_path);
        gboolean mask_stays = stays && has_size(mask_path, mask);
        struct stat status;

        /* The same pixels may be packed in another way. */
        if (!stays && stat(frame->image_path, &status) == 0)
            json_object_set_int_member(image, "bytes", status.st_size);

        point_at(entry, frame, mask && !mask_stays);
        g_hash_table_add(search->used, (gpointer)frame);
        places->tested += frame->split == VS_SPLIT_TEST;
    } else if (!g_file_test(image_path, G_FILE_TEST_EXISTS) && places->missing++ == 0) {
        places->first_missing = g_steal_pointer(&image_path);
    }
    return TRUE;
}

static gboolean remove_names(JsonObject *entry, const char *list, guint number, GError **error)
{
    g_autofree char *path = vs_json_path(vs_json_object(entry, "image"), "path");
    g_autofree char *image = g_strdup_printf("/%s frame %u", list, number);
    g_autofree char *mask = g_strdup_printf("/%s mask %u", list, number);

    if (!vs_json_text(entry, FINGERPRINT)) {
        g_autofree char *fingerprint =
            has_size(path, vs_json_object(entry, "image")) ? read_fingerprint(path) : NULL;

        if (!fingerprint)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s, which the run learned from, is gone or has changed"),
                           vs_file_label(path));
        json_object_set_string_member(entry, FINGERPRINT, fingerprint);
    }
    vs_json_put_path(vs_json_object(entry, "image"), "path", image);
    if (vs_json_object(entry, "mask"))
        vs_json_put_path(vs_json_object(entry, "mask"), "path", mask);
    json_object_remove_member(entry, "label");
    return TRUE;
}

static gboolean place_list(Search search, JsonObject *document, const char *list,
                           const GPtrArray *frames, const char *from, GError **error)
{
    g_autoptr(GPtrArray) entries = list_entries(document, list);
    g_autoptr(GHashTable) by_name = search.by_name = new_index();
    g_autoptr(GHashTable) by_pixels = search.by_pixels = new_index();
    g_autoptr(GHashTable) used = search.used = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) unknown = search.unknown = g_ptr_array_new();

    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = frames->pdata[i];
        g_autofree char *fingerprint = print_fingerprint(frame->fingerprint);

        add_to_index(by_name, vs_path_name(frame->image_path), frame);
        if (frame->fingerprint)
            add_to_index(by_pixels, fingerprint, frame);
        else
            g_ptr_array_add(unknown, frame);
    }
    for (guint i = 0; i < entries->len; i++) {
        if (!place(&search, entries->pdata[i]))
            return vs_document_damaged(from, VS_RUN_FRAMES, error);
        if (search.places->nameless && !remove_names(entries->pdata[i], list, i + 1, error))
            return FALSE;
    }
    return entries->len > 0 || vs_document_damaged(from, VS_RUN_FRAMES, error);
}

gboolean vs_run_places_carry(VsRunPlaces *places, const char *from, const char *to, GError **error)
{
    g_autoptr(JsonObject) document = vs_document_read(from, VS_RUN_FRAMES, error);
    g_autofree char *written = vs_json_path(document, "project");

    if (!written)
        return document && vs_document_damaged(from, VS_RUN_FRAMES, error);

    g_autofree char *first_project_folder = g_canonicalize_filename(written, "/");
    Search search = {.places = places, .first_project_folder = first_project_folder};
    const VsDomainContent *domains = places->snapshot->domains;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        if (!place_list(search, document, vs_domain_name(domain), domains[domain].frames, from,
                        error))
            return FALSE;

    const gboolean has_domains = places->missing == 0;

    if (json_object_has_member(document, VS_RUN_CLEAN) &&
        !place_list(search, document, VS_RUN_CLEAN,
                    places->clean ? places->clean->frames : domains[VS_REAL].frames, from, error))
        return FALSE;
    places->lacks_only_pseudo_labels =
        has_domains && places->missing > 0 && vs_json_is_true(document, VS_PSEUDO_LABELS);
    vs_json_put_path(document, "project", places->nameless ? "/project" : places->project_folder);
    return vs_document_write(document, to, VS_RUN_FRAMES, error) &&
           vs_run_copy_folder(from, to, VS_RUN_MASKS, error);
}

static char *changed_file(JsonObject *entry)
{
    JsonObject *image = vs_json_object(entry, "image"), *mask = vs_json_object(entry, "mask");
    const char *recorded = vs_json_text(entry, FINGERPRINT);
    g_autofree char *image_path = vs_json_path(image, "path");
    g_autofree char *mask_path = vs_json_path(mask, "path");
    g_autofree char *found = recorded ? read_fingerprint(image_path) : NULL;

    if (recorded ? g_strcmp0(found, recorded) != 0 : !has_size(image_path, image))
        return g_steal_pointer(&image_path);
    return mask && !has_size(mask_path, mask) ? g_steal_pointer(&mask_path) : NULL;
}

char *vs_run_places_find_changed(const char *run_folder)
{
    g_autoptr(JsonObject) document = vs_document_read(run_folder, VS_RUN_FRAMES, NULL);
    const char *lists[] = {vs_domain_name(VS_SYNTHETIC), vs_domain_name(VS_REAL), VS_RUN_CLEAN};
    char *changed = NULL;

    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++) {
        g_autoptr(GPtrArray) entries = list_entries(document, lists[list]);

        for (guint i = 0; !changed && i < entries->len; i++)
            changed = changed_file(entries->pdata[i]);
    }
    return changed;
}
