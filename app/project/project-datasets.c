#include "app/project/project-datasets.h"

#include "app/datasets/classes.h"
#include "app/datasets/names.h"
#include "app/datasets/paths.h"

static VsValue id_or_new(gint64 id)
{
    return id ? VS_NUMBER(id) : VS_NULL;
}

static char *way_to(const char *path, const char *folder)
{
    return path ? vs_path_relative(path, folder) : NULL;
}

static void store_frame(VsDatabase *database, gint64 dataset, guint position, const VsFrame *frame)
{
    g_autofree char *image = way_to(frame->image_path, frame->dataset->folder);
    g_autofree char *mask = way_to(frame->mask_path, frame->dataset->mask_folder);

    vs_database_run(
        database, "INSERT INTO frames VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
        VS_VALUES(id_or_new(frame->id), VS_NUMBER(dataset), VS_NUMBER(position),
                  VS_TEXT(frame->name), VS_TEXT(image), VS_TEXT(mask), VS_TEXT(frame->group),
                  VS_NUMBER(frame->split), VS_NUMBER(frame->blank), VS_NUMBER(frame->size.width),
                  VS_NUMBER(frame->size.height), VS_NUMBER(frame->view.x), VS_NUMBER(frame->view.y),
                  VS_NUMBER(frame->view.width), VS_NUMBER(frame->view.height)));
}

void vs_dataset_store(VsDatabase *database, VsDomainKind domain, const VsDataset *dataset)
{
    g_autofree char *way = way_to(dataset->folder, vs_database_folder(database));
    g_autofree char *mask_way = way_to(dataset->mask_folder, vs_database_folder(database));
    gint64 id = vs_database_run(
        database, "INSERT INTO datasets VALUES (?,?,?,?,?,?,?,?,?)",
        VS_VALUES(id_or_new(dataset->id), VS_NUMBER(domain), VS_TEXT(dataset->folder), VS_TEXT(way),
                  VS_TEXT(dataset->mask_folder), VS_TEXT(mask_way), VS_TEXT(dataset->layout),
                  VS_NUMBER(dataset->simulated), VS_NUMBER(dataset->color_masks)));

    for (guint i = 0; i < dataset->frames->len; i++)
        store_frame(database, id, i, dataset->frames->pdata[i]);
    for (guint i = 0; i < dataset->classes->len; i++) {
        const VsClass *class = dataset->classes->pdata[i];

        vs_database_run(database, "INSERT INTO classes VALUES (?,?,?,?,?,?,?)",
                        VS_VALUES(VS_NUMBER(id), VS_NUMBER(class->value),
                                  VS_TEXT(class->named ? class->name : NULL),
                                  VS_NUMBER(class->ignored), VS_NUMBER(class->color),
                                  VS_NUMBER(class->pixels), VS_NUMBER(class->frames)));
    }
    for (guint i = 0; i < dataset->problems->len; i++) {
        const VsProblem *problem = dataset->problems->pdata[i];
        g_autofree char *file = way_to(problem->path, dataset->folder);

        vs_database_run(database, "INSERT INTO problems VALUES (?,?,?,?)",
                        VS_VALUES(VS_NUMBER(id), VS_NUMBER(problem->kind), VS_TEXT(file),
                                  VS_TEXT(problem->cause)));
    }
}

void vs_dataset_forget(VsDatabase *database, gint64 id)
{
    static const char *const statements[] = {
        "DELETE FROM frames WHERE dataset = ?", "DELETE FROM classes WHERE dataset = ?",
        "DELETE FROM problems WHERE dataset = ?", "DELETE FROM datasets WHERE id = ?"};

    for (gsize i = 0; i < G_N_ELEMENTS(statements); i++)
        vs_database_run(database, statements[i], VS_VALUES(VS_NUMBER(id)));
}

static char *load_text(sqlite3_stmt *row, int column)
{
    return g_utf8_make_valid(vs_database_text(row, column), -1);
}

static char *load_path(sqlite3_stmt *row, int column, const char *folder)
{
    return g_canonicalize_filename(vs_database_text(row, column), folder);
}

/* From a column with the folder as it was, and the next with the way from the project. */
static char *load_folder(const VsDatabase *database, sqlite3_stmt *row, int column)
{
    return vs_path_after_move(vs_database_text(row, column), vs_database_text(row, column + 1),
                              vs_database_folder(database));
}

static void load_frames(VsDatabase *database, VsDataset *dataset, GHashTable *names)
{
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database,
        "SELECT id, name, image, mask, group_name, split, blank, width, height, view_x, view_y,"
        " view_width, view_height FROM frames WHERE dataset = ? ORDER BY position",
        VS_VALUES(VS_NUMBER(dataset->id)));

    while (vs_database_next(database, row)) {
        VsFrame *frame = g_new0(VsFrame, 1);

        frame->dataset = dataset;
        frame->id = sqlite3_column_int64(row, 0);
        /* Claimed anew, since a name becomes a file's, and a project may come from anyone. */
        frame->name = vs_name_set_claim(names, vs_database_text(row, 1));
        frame->image_path = load_path(row, 2, dataset->folder);
        if (dataset->mask_folder && *vs_database_text(row, 3))
            frame->mask_path = load_path(row, 3, dataset->mask_folder);
        frame->group = load_text(row, 4);
        frame->split = vs_database_number(database, row, 5, 0, VS_SPLIT_COUNT - 1);
        frame->blank = vs_database_number(database, row, 6, FALSE, TRUE);

        int width = vs_database_number(database, row, 7, 1, VS_IMAGE_MAX_SIDE);
        int height = vs_database_number(database, row, 8, 1, VS_IMAGE_MAX_SIDE);
        int x = vs_database_number(database, row, 9, 0, width - 1);
        int y = vs_database_number(database, row, 10, 0, height - 1);

        frame->size = (VsSize){width, height};
        frame->view = (VsBox){x, y, vs_database_number(database, row, 11, 1, width - x),
                              vs_database_number(database, row, 12, 1, height - y)};
        dataset->masks += frame->mask_path != NULL;
        g_ptr_array_add(dataset->frames, frame);
    }
}

static void load_classes(VsDatabase *database, VsDataset *dataset)
{
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database,
        "SELECT value, name, ignored, color, pixels, frames FROM classes WHERE dataset = ?"
        " ORDER BY value",
        VS_VALUES(VS_NUMBER(dataset->id)));

    while (vs_database_next(database, row)) {
        VsClass *class = g_new0(VsClass, 1);

        class->value = vs_database_number(database, row, 0, 0, 0xffffff);
        class->named = *vs_database_text(row, 1) != '\0';
        class->name = class->named ? load_text(row, 1) : vs_class_plain_name(dataset, class->value);
        class->ignored = vs_database_number(database, row, 2, FALSE, TRUE);
        class->color = vs_database_number(database, row, 3, 0, 0xffffff);
        class->pixels = sqlite3_column_int64(row, 4);
        class->frames = vs_database_number(database, row, 5, 0, G_MAXINT);
        class->shared = -1;
        g_ptr_array_add(dataset->classes, class);
    }
    vs_classes_set_shares(dataset->classes);
}

static void load_problems(VsDatabase *database, VsDataset *dataset)
{
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database, "SELECT kind, file, cause FROM problems WHERE dataset = ? ORDER BY rowid",
        VS_VALUES(VS_NUMBER(dataset->id)));

    while (vs_database_next(database, row)) {
        g_autofree char *path = load_path(row, 1, dataset->folder);

        vs_dataset_add_problem(dataset,
                               vs_database_number(database, row, 0, 0, VS_PROBLEM_BAD_MASK), path,
                               load_text(row, 2));
    }
}

GPtrArray *vs_datasets_load(VsDatabase *database, VsDomainKind domain)
{
    GPtrArray *datasets = g_ptr_array_new_with_free_func((GDestroyNotify)vs_dataset_free);
    g_autoptr(GHashTable) names = vs_name_set_new();
    g_autoptr(sqlite3_stmt) row = vs_database_query(
        database,
        "SELECT id, folder, folder_way, mask_folder, mask_folder_way, layout, simulated,"
        " color_masks FROM datasets WHERE domain = ? ORDER BY id",
        VS_VALUES(VS_NUMBER(domain)));

    while (vs_database_next(database, row)) {
        VsDataset *dataset = vs_dataset_new();

        dataset->id = sqlite3_column_int64(row, 0);
        dataset->folder = load_folder(database, row, 1);
        if (*vs_database_text(row, 3))
            dataset->mask_folder = load_folder(database, row, 3);
        dataset->layout = load_text(row, 5);
        dataset->simulated = vs_database_number(database, row, 6, FALSE, TRUE);
        dataset->color_masks = vs_database_number(database, row, 7, FALSE, TRUE);
        dataset->missing = !g_file_test(dataset->folder, G_FILE_TEST_EXISTS);
        load_frames(database, dataset, names);
        load_classes(database, dataset);
        load_problems(database, dataset);
        g_ptr_array_add(datasets, dataset);
    }
    return datasets;
}
