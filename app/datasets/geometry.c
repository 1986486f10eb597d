#include "app/datasets/geometry.h"

#include "app/datasets/known-frames.h"
#include "app/datasets/names.h"
#include "app/datasets/pairing.h"
#include "app/datasets/paths.h"
#include "app/datasets/poses.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { LARGEST_CAMERA_FILE = 1 << 20 };

static void complain(VsSurvey *survey, const char *path, char *cause)
{
    vs_dataset_add_problem(survey->dataset, VS_PROBLEM_BAD_GEOMETRY, path, cause);
}

static GStrv read_lines(VsSurvey *survey, const char *path)
{
    g_autoptr(GError) cause = NULL;
    GStrv lines = vs_text_read_lines(path, &cause);

    if (!lines)
        vs_survey_report(survey, VS_PROBLEM_BAD_GEOMETRY, path, cause);
    return lines;
}

static GHashTable *read_poses(VsSurvey *survey, const char *path, const char *more_path,
                              VsPoseStyle style)
{
    g_auto(GStrv) lines = read_lines(survey, path);
    g_auto(GStrv) more = more_path ? read_lines(survey, more_path) : NULL;
    VsBadPoses bad = {0};
    GHashTable *poses = lines ? vs_poses_parse(lines, more, style, &bad)
                              : g_hash_table_new(g_str_hash, g_str_equal);

    if (bad.count)
        complain(survey, path, vs_bad_poses_describe(&bad));
    return poses;
}

static void give_pose(VsFrame *frame, GHashTable *poses, const char *name)
{
    g_autofree char *key = vs_name_key(name);
    const double *pose = g_hash_table_lookup(poses, key);

    if (pose && !frame->pose)
        frame->pose = g_memdup2(pose, VS_POSE_NUMBERS * sizeof *pose);
}

/* A file of poses that has been read, and how many frames look to it. */
typedef struct {
    GHashTable *poses;
    guint frames;
} Table;

static void free_table(gpointer table)
{
    g_hash_table_unref(((Table *)table)->poses);
    g_free(table);
}

static void add_table(GHashTable *tables, const char *path, GHashTable *poses)
{
    g_hash_table_insert(tables, (gpointer)path, g_memdup2(&(Table){poses, 0}, sizeof(Table)));
}

/* A row too many or too few gives every later frame its neighbour's pose. */
static void note_miscount(gpointer path, gpointer value, gpointer survey)
{
    const Table *table = value;
    guint count = g_hash_table_size(table->poses);

    if (count > 0 && count != table->frames)
        vs_survey_note(survey,
                       _("%s has %u poses for %u frames. Check that they match by their numbers"),
                       vs_file_label(path), count, table->frames);
}

/* `tables` has a Table for each path. */
static void find_pose(VsSurvey *survey, const VsKnownMatch *match, GHashTable *tables,
                      VsFrame *frame)
{
    JsonNode *entry = vs_known_node(match->rule, "poses");
    const char *path = vs_known_follow(match, vs_node_text(entry, "file"));
    const char *sheet = path ? NULL : vs_known_follow(match, vs_node_text(entry, "spreadsheet"));

    if (sheet && !g_hash_table_contains(tables, sheet)) {
        complain(survey, sheet,
                 g_strdup(_("Poses are read from CSV. Save a copy as CSV beside it")));
        add_table(tables, sheet, g_hash_table_new(NULL, NULL));
    }
    if (!path)
        return;
    if (!g_hash_table_contains(tables, path)) {
        VsPoseStyle style = {g_strcmp0(vs_node_text(entry, "form"), "columns") ? VS_POSES_QUATERNION
                                                                               : VS_POSES_COLUMNS,
                             vs_node_number(vs_node_member(entry, "unit_mm")),
                             vs_node_flag(entry, "left_handed")};
        const char *more = vs_known_follow(match, vs_node_text(entry, "more"));

        add_table(tables, path, read_poses(survey, path, more, style));
        if (vs_node_flag(entry, "unconfirmed"))
            vs_survey_note(survey, _("Its poses are taken to be in metres, which is unconfirmed"));
    }

    g_autofree char *number = vs_known_expand(match, "{n}");
    Table *table = g_hash_table_lookup(tables, path);

    table->frames++;
    give_pose(frame, table->poses, number);
}

static char *read_intrinsics(VsSurvey *survey, const char *path)
{
    static const struct {
        const char *name;
        int index;
    } entries[] = {{"fx", 0}, {"fy", 4}, {"cx", 2}, {"cy", 5}};
    g_auto(GStrv) lines = read_lines(survey, path);
    g_autoptr(GArray) matrix = lines ? vs_numbers_parse(lines) : NULL;
    g_autoptr(JsonObject) camera = json_object_new();
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), camera);

    if (!matrix || matrix->len != 9) {
        if (lines)
            complain(survey, path, g_strdup(_("It is no 3×3 camera matrix")));
        return NULL;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        json_object_set_double_member(camera, entries[i].name,
                                      g_array_index(matrix, double, entries[i].index));
    return json_to_string(node, FALSE);
}

/* A dataset has one camera, so it has none if its frames disagree. */
static void find_camera(VsSurvey *survey, const VsKnownMatch *match, GHashTable *sources,
                        gboolean *mixed)
{
    JsonNode *given = vs_known_node(match->rule, "camera");
    const char *path = given ? NULL : vs_known_find(match, "intrinsics");
    gboolean first = g_hash_table_size(sources) == 0;

    if (!g_hash_table_add(sources, given ? (gpointer)given : (gpointer)path))
        return;

    g_autofree char *camera = path ? read_intrinsics(survey, path) : NULL;

    if (given)
        camera = json_to_string(given, FALSE);
    *mixed |= !first && g_strcmp0(camera, survey->dataset->camera) != 0;
    g_set_str(&survey->dataset->camera, *mixed ? NULL : camera);
    if (*mixed)
        vs_survey_note(survey, _("Its parts differ in their cameras. Add them one by one to keep "
                                 "those"));
}

void vs_geometry_from_layout(VsSurvey *survey, const GPtrArray *rules)
{
    g_autoptr(GHashTable) tables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_table);
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    gboolean mixed = FALSE;

    for (guint i = 0; i < rules->len; i++) {
        const VsKnownRule *rule = rules->pdata[i];
        VsFrame *frame = survey->dataset->frames->pdata[i];
        g_auto(VsKnownMatch) match = {0};

        if (!rule || !(vs_known_node(rule, "depth") || vs_known_node(rule, "poses")) ||
            !vs_known_match(&match, rule, frame->image_path, survey->finder))
            continue;
        g_set_str(&frame->depth_path, vs_known_find(&match, "depth"));
        if (frame->depth_path && vs_known_node(rule, "depth_unit_mm"))
            survey->dataset->depth_unit_mm = vs_node_number(vs_known_node(rule, "depth_unit_mm"));
        find_pose(survey, &match, tables, frame);
        find_camera(survey, &match, sources, &mixed);
    }
    g_hash_table_foreach(tables, note_miscount, survey);
}

static void read_camera_file(VsSurvey *survey, const char *path)
{
    g_autoptr(GBytes) bytes = vs_file_read(path, LARGEST_CAMERA_FILE, NULL);
    g_autoptr(JsonNode) camera = bytes ? vs_span_parse(vs_span_of(bytes)) : NULL;
    double unit = vs_node_number(vs_node_member(camera, "depth_unit_mm"));

    if (!camera || !JSON_NODE_HOLDS_OBJECT(camera)) {
        complain(survey, path, g_strdup(_("It is no JSON object")));
        return;
    }
    g_free(survey->dataset->camera);
    survey->dataset->camera = json_to_string(camera, FALSE);
    if (unit > 0)
        survey->dataset->depth_unit_mm = unit;
}

static void pair_depth(VsSurvey *survey)
{
    g_autoptr(GPtrArray) frames = vs_survey_frame_paths(survey);
    g_autoptr(GPtrArray) maps = vs_survey_paths(survey, VS_ROLE_DEPTH);
    g_autoptr(GArray) pairs = vs_pair(frames, maps, NULL);

    for (guint i = 0; i < pairs->len; i++) {
        const VsPair *pair = &g_array_index(pairs, VsPair, i);
        VsFrame *frame = survey->dataset->frames->pdata[pair->frame];
        const char *path = maps->pdata[pair->partner];

        /* The plainest name, rather than such as 7_depth_color. */
        if (!frame->depth_path || strlen(path) < strlen(frame->depth_path))
            g_set_str(&frame->depth_path, path);
    }
}

void vs_geometry_from_files(VsSurvey *survey)
{
    VsDataset *dataset = survey->dataset;
    g_autofree char *camera = vs_folder_find_file(dataset->folder, "camera.json");
    g_autofree char *table = vs_folder_find_file(dataset->folder, "poses.csv");
    g_autoptr(GHashTable) poses =
        table ? read_poses(survey, table, NULL, (VsPoseStyle){VS_POSES_NAMED_ROWS, 1, FALSE})
              : NULL;

    pair_depth(survey);
    if (camera)
        read_camera_file(survey, camera);
    for (guint i = 0; poses && i < dataset->frames->len; i++) {
        VsFrame *frame = dataset->frames->pdata[i];

        give_pose(frame, poses, frame->name);
    }
}
