#include "app/project/run-frames.h"

#include "app/datasets/annotation.h"
#include "app/datasets/paths.h"
#include "app/project/document.h"
#include "app/project/project-classes.h"
#include "app/project/run-places.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

typedef struct {
    GPtrArray *frames; /* VsFrame, which their datasets own */
    gboolean has_masks;
    gboolean use_masks, use_view;
} Domain;

struct VsRunFrames {
    GPtrArray *datasets;
    Domain domains[VS_DOMAIN_COUNT];
    Domain clean;       /* empty but for local-global */
    Domain lessons;     /* the real frames that have masks */
    int shared_classes; /* after which the other synthetic classes are numbered, up to: */
    int source_classes;
    const char *changed;
};

static gint64 file_size(const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) == 0)
        return status.st_size;
    vs_fail(error, VS_ERROR_BAD_INPUT, _("Cannot read %s, which the run learns from: %s"),
            vs_file_label(path), g_strerror(errno));
    return -1;
}

/* Escapes keep a name that is not UTF-8 exact. */
static void put_path(JsonObject *object, const char *key, const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/ ", TRUE);

    json_object_set_string_member(object, key, escaped);
}

static char *get_path(JsonObject *object, const char *key)
{
    g_autofree char *path = g_uri_unescape_string(vs_json_text(object, key), NULL);

    return path ? g_canonicalize_filename(path, "/") : NULL;
}

static gboolean describe_file(JsonObject *entry, const char *key, const char *path, GError **error)
{
    JsonObject *object = vs_json_add_object(entry, key);
    gint64 size = file_size(path, error);

    put_path(object, "path", path);
    json_object_set_int_member(object, "bytes", size);
    return size >= 0;
}

/* The numbers of the synthetic classes that have no match. They follow the shared ones. */
static GHashTable *number_unmatched(const VsProjectSnapshot *snapshot, int *count)
{
    const GPtrArray *classes = snapshot->domains[VS_SYNTHETIC].classes;
    GHashTable *numbers = g_hash_table_new(NULL, NULL);

    *count = snapshot->shared_classes;
    for (guint i = 0; i < classes->len && *count < VS_MAX_SHARED_CLASSES; i++) {
        const VsDomainClass *class = classes->pdata[i];

        if (class->class.shared >= 0 || class->class.ignored)
            continue;
        for (guint j = 0; j < class->members->len; j++)
            g_hash_table_insert(numbers, vs_class_member(class, j)->class,
                                GINT_TO_POINTER(*count + 1));
        ++*count;
    }
    return numbers;
}

int vs_run_frames_source_classes(const VsProjectSnapshot *snapshot)
{
    int count = 0;

    g_hash_table_unref(number_unmatched(snapshot, &count));
    return count;
}

typedef struct {
    const char *run_folder;
    GHashTable *unmatched; /* VsClass to its number plus 1 */
} Writing;

static void describe_class(const Writing *writing, JsonArray *classes, guint32 value,
                           const VsClass *class)
{
    const int own = GPOINTER_TO_INT(g_hash_table_lookup(writing->unmatched, class)) - 1;
    JsonObject *object = vs_json_add_element(classes);

    json_object_set_int_member(object, "value", value);
    json_object_set_int_member(object, "shared", class ? MAX(class->shared, own) : -1);
}

static char *edit_path(const char *run_folder, gint64 id)
{
    return g_strdup_printf("%s/" VS_RUN_MASKS "/%" G_GINT64_FORMAT ".png", run_folder, id);
}

/* The run gets a copy, since the project's may be edited further. */
static gboolean copy_edit(JsonObject *entry, const VsAnnotation *edit, const Writing *writing,
                          GError **error)
{
    JsonObject *object = vs_json_add_object(entry, "edit");
    JsonArray *classes = vs_json_add_array(object, "classes");
    g_autofree char *path = edit_path(writing->run_folder, edit->id);
    g_autofree char *folder = g_path_get_dirname(path);

    json_object_set_int_member(object, "id", edit->id);
    for (guint ink = 0; ink < edit->inks->len; ink++)
        describe_class(writing, classes, ink, g_array_index(edit->inks, VsInk, ink).class);
    return vs_file_make_folder(folder, error) &&
           vs_file_write(path, g_bytes_get_data(edit->png, NULL), g_bytes_get_size(edit->png),
                         error);
}

static gboolean describe_frame(JsonObject *entry, const VsFrame *frame, const Writing *writing,
                               GError **error)
{
    const VsAnnotation *edit = vs_frame_edit(frame, 0);
    JsonObject *view = vs_json_add_object(entry, "view");

    json_object_set_int_member(entry, "width", frame->size.width);
    json_object_set_int_member(entry, "height", frame->size.height);
    json_object_set_int_member(view, "x", frame->view.x);
    json_object_set_int_member(view, "y", frame->view.y);
    json_object_set_int_member(view, "width", frame->view.width);
    json_object_set_int_member(view, "height", frame->view.height);
    vs_run_places_mark(entry, frame);
    if (!describe_file(entry, "image", frame->image_path, error))
        return FALSE;
    if (edit)
        return copy_edit(entry, edit, writing, error);
    if (frame->label)
        json_object_set_string_member(entry, "label", frame->label);
    return !frame->mask_path || describe_file(entry, "mask", frame->mask_path, error);
}

static gboolean describe_dataset(JsonObject *entry, const VsDataset *dataset,
                                 const Writing *writing, guint *count, GError **error)
{
    JsonArray *classes = vs_json_add_array(entry, "classes");
    JsonArray *frames = vs_json_add_array(entry, "frames");

    json_object_set_string_member(entry, "values", dataset->color_masks ? "colors" : "numbers");
    for (guint i = 0; i < dataset->classes->len; i++) {
        const VsClass *class = dataset->classes->pdata[i];
        describe_class(writing, classes, class->value, class);
    }
    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];
        if (frame->split != VS_SPLIT_TRAIN || frame->left_out)
            continue;
        if (!describe_frame(vs_json_add_element(frames), frame, writing, error))
            return FALSE;
        ++*count;
    }
    return TRUE;
}

static gboolean describe_clean(JsonObject *document, const VsDataset *clean, const Writing *writing,
                               GError **error)
{
    JsonObject *entry = vs_json_add_element(vs_json_add_array(document, VS_RUN_CLEAN));
    guint count = 0;

    return describe_dataset(entry, clean, writing, &count, error) &&
           (count > 0 ||
            vs_fail(
                error, VS_ERROR_BAD_INPUT,
                _("%s has no clean frame to learn from: all are blank, or outside the train split"),
                vs_file_label(clean->folder)));
}

gboolean vs_run_frames_write(const char *run_folder, const char *project_folder,
                             const VsProjectSnapshot *snapshot, const VsDataset *clean,
                             GError **error)
{
    g_autoptr(JsonObject) document = vs_document_new("verisim-frames");
    int source_classes;
    g_autoptr(GHashTable) unmatched = number_unmatched(snapshot, &source_classes);
    const Writing writing = {run_folder, unmatched};

    put_path(document, "project", project_folder);
    json_object_set_int_member(document, "shared_classes", snapshot->shared_classes);
    json_object_set_int_member(document, "source_classes", source_classes);
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *datasets = snapshot->domains[domain].datasets;
        JsonArray *entries = vs_json_add_array(document, vs_domain_name(domain));
        guint count = 0;

        for (guint i = 0; i < datasets->len; i++)
            if (!describe_dataset(vs_json_add_element(entries), datasets->pdata[i], &writing,
                                  &count, error))
                return FALSE;
        if (count == 0)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           domain == VS_REAL
                               ? _("%s has no real frame to learn from: one must be in the train "
                                   "split, and not blank")
                               : _("%s has no synthetic frame to learn from: one must be in the "
                                   "train split, and not blank"),
                           vs_file_label(project_folder));
    }

    g_autofree char *store = g_build_filename(project_folder, VS_PSEUDO_LABELS, NULL);

    if (clean && vs_path_is_within(clean->folder, store))
        json_object_set_boolean_member(document, VS_PSEUDO_LABELS, TRUE);
    return (!clean || describe_clean(document, clean, &writing, error)) &&
           vs_document_write(document, run_folder, VS_RUN_FRAMES, error);
}

typedef struct {
    VsRunFrames *frames;
    const char *run_folder, *project_folder;
    const char *first_project_folder; /* where the project was when the run was made */
    const VsProjectSnapshot *snapshot;
    gboolean needs_files;
    GError **error;
} Reading;

static gboolean damaged(const Reading *reading)
{
    return vs_document_damaged(reading->run_folder, VS_RUN_FRAMES, reading->error);
}

static gboolean read_file(const Reading *reading, JsonObject *object, char **path)
{
    g_autofree char *was = get_path(object, "path");

    if (!was || !reading->first_project_folder)
        return damaged(reading);

    g_autofree char *stayed = vs_snapshot_follow_moves(reading->snapshot, was);
    g_autofree char *way = vs_path_relative(stayed, reading->first_project_folder);
    *path = vs_path_after_move(stayed, way, reading->project_folder);
    if (!reading->needs_files)
        return TRUE;

    gint64 size = file_size(*path, reading->error);
    if (size != vs_json_count(object, "bytes"))
        reading->frames->changed = *path;
    return size >= 0;
}

static int read_side(JsonObject *object, const char *key)
{
    gint64 side = vs_json_count(object, key);

    return side >= 0 && side <= VS_IMAGE_MAX_SIDE ? (int)side : -1;
}

/* A dataset that has only the classes of `entry`. */
static VsDataset *read_classes(const Reading *reading, JsonObject *entry)
{
    g_autoptr(GPtrArray) classes = vs_json_objects(entry, "classes");

    if (!classes) {
        damaged(reading);
        return NULL;
    }

    VsDataset *dataset = vs_dataset_new();

    g_ptr_array_add(reading->frames->datasets, dataset);
    dataset->color_masks = g_strcmp0(vs_json_text(entry, "values"), "colors") == 0;
    for (guint i = 0; i < classes->len; i++) {
        VsClass *class = g_new0(VsClass, 1);
        class->value = vs_json_count(classes->pdata[i], "value");
        class->shared = (int)vs_json_count(classes->pdata[i], "shared");
        g_ptr_array_add(dataset->classes, class);
    }
    return dataset;
}

static gboolean read_edit(const Reading *reading, JsonObject *edit, VsFrame *frame)
{
    frame->dataset = read_classes(reading, edit);
    frame->mask_path = edit_path(reading->run_folder, vs_json_count(edit, "id"));
    return frame->dataset &&
           (!reading->needs_files || file_size(frame->mask_path, reading->error) >= 0);
}

static gboolean read_frame(const Reading *reading, JsonObject *entry, VsFrame *frame)
{
    JsonObject *view = vs_json_object(entry, "view");
    JsonObject *mask = vs_json_object(entry, "mask");
    JsonObject *edit = vs_json_object(entry, "edit");
    VsBox box = {read_side(view, "x"), read_side(view, "y"), read_side(view, "width"),
                 read_side(view, "height")};

    frame->size = (VsSize){read_side(entry, "width"), read_side(entry, "height")};
    frame->view = box;
    frame->fingerprint = vs_run_places_fingerprint(entry);
    frame->label = g_strdup(vs_json_text(entry, "label"));
    if (box.x < 0 || box.y < 0 || box.width < 1 || box.height < 1 ||
        box.x + box.width > frame->size.width || box.y + box.height > frame->size.height)
        return damaged(reading);
    return read_file(reading, vs_json_object(entry, "image"), &frame->image_path) &&
           (mask ? read_file(reading, mask, &frame->mask_path)
                 : !edit || read_edit(reading, edit, frame));
}

static gboolean read_dataset(const Reading *reading, JsonObject *entry, Domain *domain)
{
    g_autoptr(GPtrArray) frames = vs_json_objects(entry, "frames");

    if (!frames)
        return damaged(reading);

    VsDataset *dataset = read_classes(reading, entry);

    if (!dataset)
        return FALSE;
    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = g_new0(VsFrame, 1);
        frame->dataset = dataset;
        g_ptr_array_add(dataset->frames, frame);
        g_ptr_array_add(domain->frames, frame);
        if (!read_frame(reading, frames->pdata[i], frame))
            return FALSE;
        domain->has_masks |= frame->mask_path != NULL;
        if (frame->mask_path && domain == &reading->frames->domains[VS_REAL])
            g_ptr_array_add(reading->frames->lessons.frames, frame);
    }
    return TRUE;
}

static gboolean read_domain(const Reading *reading, JsonObject *document, const char *name,
                            Domain *domain)
{
    g_autoptr(GPtrArray) entries = vs_json_objects(document, name);

    for (guint i = 0; entries && i < entries->len; i++)
        if (!read_dataset(reading, entries->pdata[i], domain))
            return FALSE;
    return domain->frames->len > 0 || damaged(reading);
}

static VsRunFrames *read_frames(const char *run_folder, const char *project_folder,
                                const VsProjectSnapshot *snapshot, gboolean needs_files,
                                GError **error)
{
    g_autoptr(JsonObject) document = vs_document_read(run_folder, VS_RUN_FRAMES, error);
    g_autoptr(VsRunFrames) frames = g_new0(VsRunFrames, 1);
    g_autofree char *first_project_folder = get_path(document, "project");
    Reading reading = {frames,   run_folder,  project_folder, first_project_folder,
                       snapshot, needs_files, error};
    gint64 shared_classes = vs_json_count(document, "shared_classes");
    gint64 source_classes = vs_json_count(document, "source_classes");

    frames->datasets = g_ptr_array_new_with_free_func((GDestroyNotify)vs_dataset_free);
    frames->domains[VS_SYNTHETIC].frames = g_ptr_array_new();
    frames->domains[VS_REAL].frames = g_ptr_array_new();
    frames->clean.frames = g_ptr_array_new();
    frames->lessons.frames = g_ptr_array_new();
    frames->source_classes = (int)CLAMP(source_classes, 0, VS_MAX_SHARED_CLASSES);
    frames->shared_classes = (int)CLAMP(shared_classes, 0, VS_MAX_SHARED_CLASSES);
    for (VsDomainKind kind = 0; kind < VS_DOMAIN_COUNT; kind++)
        if (!document ||
            !read_domain(&reading, document, vs_domain_name(kind), &frames->domains[kind]))
            return NULL;
    if (json_object_has_member(document, VS_RUN_CLEAN) &&
        !read_domain(&reading, document, VS_RUN_CLEAN, &frames->clean))
        return NULL;
    return g_steal_pointer(&frames);
}

VsRunFrames *vs_run_frames_read(const char *run_folder, const char *project_folder,
                                const VsProjectSnapshot *snapshot, GError **error)
{
    return read_frames(run_folder, project_folder, snapshot, TRUE, error);
}

VsRunFrames *vs_run_frames_list(const char *run_folder, const char *project_folder,
                                const VsProjectSnapshot *snapshot, GError **error)
{
    return read_frames(run_folder, project_folder, snapshot, FALSE, error);
}

void vs_run_frames_free(VsRunFrames *frames)
{
    g_ptr_array_unref(frames->domains[VS_SYNTHETIC].frames);
    g_ptr_array_unref(frames->domains[VS_REAL].frames);
    g_ptr_array_unref(frames->clean.frames);
    g_ptr_array_unref(frames->lessons.frames);
    g_ptr_array_unref(frames->datasets);
    g_free(frames);
}

/* Those of the `learned` frames that the project no longer uses where they were. */
static GHashTable *stray_fingerprints(const GPtrArray *learned, const GPtrArray *all)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *strays = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; i < all->len; i++) {
        const VsFrame *frame = all->pdata[i];

        if (!frame->left_out)
            g_hash_table_add(used, frame->image_path);
    }
    for (guint i = 0; i < learned->len; i++) {
        VsFrame *frame = learned->pdata[i];

        if (frame->fingerprint && !g_hash_table_contains(used, frame->image_path))
            g_hash_table_add(strays, &frame->fingerprint);
    }
    return strays;
}

GPtrArray *vs_run_frames_present(const VsRunFrames *frames, const VsProjectSnapshot *snapshot,
                                 VsDomainKind domain)
{
    g_autoptr(GPtrArray) learned = g_ptr_array_copy(frames->domains[domain].frames, NULL, NULL);

    if (domain == VS_REAL)
        g_ptr_array_extend(learned, frames->clean.frames, NULL, NULL);

    const GPtrArray *all = snapshot->domains[domain].frames;
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) strays = stray_fingerprints(learned, all);
    GPtrArray *present = g_ptr_array_new();

    for (guint i = 0; i < learned->len; i++)
        g_hash_table_add(paths, ((VsFrame *)learned->pdata[i])->image_path);
    for (guint i = 0; i < all->len; i++) {
        VsFrame *frame = all->pdata[i];

        if (g_hash_table_contains(paths, frame->image_path) ||
            g_hash_table_contains(strays, &frame->fingerprint))
            g_ptr_array_add(present, frame);
    }
    return present;
}

gboolean vs_run_frames_check_splits(const VsRunFrames *frames, const VsProjectSnapshot *snapshot,
                                    GError **error)
{
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        g_autoptr(GPtrArray) present = vs_run_frames_present(frames, snapshot, domain);

        for (guint i = 0; i < present->len; i++) {
            const VsFrame *frame = present->pdata[i];
            if (frame->split == VS_SPLIT_TEST)
                return vs_fail(error, VS_ERROR_BAD_INPUT,
                               _("The run learns from %s, which is now in the test split. Start a "
                                 "new run, which will leave it out"),
                               vs_file_label(frame->image_path));
        }
    }
    return TRUE;
}

GPtrArray *vs_run_frames_of(const VsRunFrames *frames, VsDomainKind domain)
{
    return frames->domains[domain].frames;
}

GPtrArray *vs_run_frames_clean(const VsRunFrames *frames)
{
    return frames->clean.frames;
}

const char *vs_run_frames_changed(const VsRunFrames *frames)
{
    return frames->changed;
}

static gboolean load_frame(gpointer data, guint index, VsTrainingFrame *loaded, GError **error)
{
    const Domain *domain = data;
    const VsFrame *frame = domain->frames->pdata[index];
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);

    *loaded = (VsTrainingFrame){.box = {0, 0, frame->size.width, frame->size.height}};
    if (!image)
        return FALSE;
    if (domain->use_masks && frame->mask_path &&
        !(loaded->mask = vs_frame_read_shared_mask(frame, error)))
        return FALSE;
    if (domain->use_view)
        loaded->box = frame->view;
    loaded->image = g_steal_pointer(&image);
    return TRUE;
}

VsDomainKind vs_source_domain(const VsSettings *settings)
{
    return vs_settings_to_virtual(settings) ? VS_REAL : VS_SYNTHETIC;
}

VsTrainingData vs_run_frames_training_data(VsRunFrames *frames, const VsSettings *settings)
{
    const gboolean to_real = !vs_settings_to_virtual(settings);
    Domain *source = &frames->domains[vs_source_domain(settings)];
    Domain *target = &frames->domains[to_real ? VS_REAL : VS_SYNTHETIC];
    gboolean guided = to_real && vs_settings_switch(settings, "mask_guidance") &&
                      source->has_masks && target->has_masks && frames->shared_classes > 0;
    const gboolean labels = vs_settings_uses(settings, "lambda_mask") && source->has_masks;
    /* Real masks teach +mask what the matched classes look like. Without two, the renders do. */
    const gboolean taught = labels && target->has_masks && frames->shared_classes >= 2;
    const int label_classes = taught ? frames->shared_classes : frames->source_classes;
    Domain *lessons = &frames->lessons;

    source->use_masks = guided || labels;
    target->use_masks = lessons->use_masks = guided || taught;
    source->use_view = target->use_view = lessons->use_view = frames->clean.use_view =
        vs_settings_switch(settings, "field_of_view");
    return (VsTrainingData){
        .source = {source->frames->len, load_frame, source},
        .target = {target->frames->len, load_frame, target},
        .shared_classes = guided ? frames->shared_classes : 0,
        .label_classes = labels ? label_classes : 0,
        .lessons = {taught ? lessons->frames->len : 0, load_frame, lessons},
        .clean = {frames->clean.frames->len, load_frame, &frames->clean},
    };
}
