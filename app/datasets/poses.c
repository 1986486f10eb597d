#include "app/datasets/poses.h"

#include "app/datasets/names.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { QUATERNION_NUMBERS = 7, FRAME_COLUMN = QUATERNION_NUMBERS, NOWHERE = -1 };

/* A spreadsheet that writes semicolons or tabs may write decimal commas. A frame's name may hold
 * anything, and is quoted if it holds a comma. */
static GPtrArray *split_cells(const char *line, gboolean named)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    const char *last = line + strlen(line);

    while (last > line && !strchr(";\t", *last ? *last : ' '))
        last--;

    gboolean sheet = last > line && strchr(last, ',') == strrchr(last, ',');
    const char *commas = named ? "," : ", ", *marks = sheet ? ";\t" : commas;
    GString *cell = g_string_new(NULL);
    gboolean quoted = FALSE;

    for (const char *next = line;; next++) {
        if (*next == '"' && !(quoted && next[1] == '"')) {
            quoted = !quoted;
        } else if (*next && (quoted || !strchr(marks, *next))) {
            next += *next == '"';
            g_string_append_c(cell, *next);
        } else if (cell->len) {
            g_ptr_array_add(cells, g_strdup(g_strstrip(cell->str)));
            g_string_truncate(cell, 0);
        }
        if (!*next)
            break;
    }
    g_string_free(cell, TRUE);
    return cells;
}

static double number_at(const GPtrArray *cells, int index)
{
    if (index < 0 || (guint)index >= cells->len)
        return NAN;

    g_autofree char *text = g_strdelimit(g_strdup(cells->pdata[index]), ",", '.');
    char *end;
    double number = g_ascii_strtod(text, &end);

    return end > text && !*end && isfinite(number) ? number : NAN;
}

GArray *vs_numbers_parse(GStrv lines)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));

    for (char **line = lines; *line; line++) {
        g_autoptr(GPtrArray) cells = split_cells(*line, FALSE);

        for (guint i = 0; i < cells->len; i++) {
            double number = number_at(cells, (int)i);

            if (isnan(number))
                return NULL;
            g_array_append_val(numbers, number);
        }
    }
    return g_steal_pointer(&numbers);
}

/* Whether a 4x4 matrix from the cell `first` has its row of zeros where columns would put it. */
static gboolean fits_columns(const GPtrArray *cells, int first)
{
    return number_at(cells, first + 3) == 0 && number_at(cells, first + 7) == 0 &&
           number_at(cells, first + 11) == 0;
}

static const char *miscounted(void)
{
    return _("it has too few or too many numbers");
}

/* These give why the cells are no pose, or NULL. */
static const char *from_matrix(const GPtrArray *cells, int first, guint count, gboolean by_columns,
                               double *pose)
{
    double matrix[16] = {[15] = 1};

    if (cells->len != first + count)
        return miscounted();
    for (int i = 0; i < (int)count; i++)
        matrix[i] = number_at(cells, first + (by_columns ? i % 4 * 4 + i / 4 : i));
    memcpy(pose, matrix, VS_POSE_NUMBERS * sizeof *pose);
    return fabs(matrix[12]) + fabs(matrix[13]) + fabs(matrix[14]) + fabs(matrix[15] - 1) < 1e-3
               ? NULL
               : _("its matrix is not rigid, since its last row is not 0 0 0 1");
}

static const char *from_quaternion(const GPtrArray *cells, const int *columns, double *pose)
{
    double n[QUATERNION_NUMBERS];

    for (int i = 0; i < QUATERNION_NUMBERS; i++)
        n[i] = number_at(cells, columns[i]);

    double x = n[3], y = n[4], z = n[5], w = n[6], norm = x * x + y * y + z * z + w * w;
    double s = fabs(norm - 1) < 0.1 ? 2 / norm : NAN;
    const double rows[3][4] = {
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), n[0]},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), n[1]},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), n[2]},
    };

    memcpy(pose, rows, sizeof rows);
    return fabs(norm - 1) >= 0.1 ? _("it is not rigid, since its quaternion is not of length 1")
                                 : NULL;
}

static const char *find_flaw(const double *pose)
{
    double volume = 0;

    for (int i = 0; i < VS_POSE_NUMBERS; i++)
        if (!isfinite(pose[i]))
            return _("a number is missing or not finite");
    for (gsize a = 0; a < 3; a++) {
        gsize next = (a + 1) % 3, last = (a + 2) % 3;

        for (gsize b = 0; b < 3; b++) {
            const double *p = pose + 4 * a, *q = pose + 4 * b;

            if (!(fabs(p[0] * q[0] + p[1] * q[1] + p[2] * q[2] - (a == b)) < 0.02))
                return _("its matrix is not rigid, since it scales or shears");
        }
        volume += pose[a] * (pose[4 + next] * pose[8 + last] - pose[4 + last] * pose[8 + next]);
    }
    return volume > 0 ? NULL : _("its matrix is not rigid, since it mirrors");
}

static void read_header(const GPtrArray *cells, int *columns)
{
    static const char *const names[][4] = {
        {"tx", "trans x", "x"},        {"ty", "trans y", "y"},
        {"tz", "trans z", "z"},        {"rx", "quot x", "qx"},
        {"ry", "quot y", "qy"},        {"rz", "quot z", "qz"},
        {"rw", "quot w", "qw", "q 0"}, {"imageframe", "image frame", "frame"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        columns[i] = NOWHERE;
        for (guint j = 0; j < cells->len; j++) {
            g_autofree char *key = vs_name_key(cells->pdata[j]);

            for (gsize k = 0; k < G_N_ELEMENTS(names[i]) && names[i][k]; k++)
                columns[i] = g_str_equal(key, names[i][k]) ? (int)j : columns[i];
        }
    }
}

/* The bottom row of zeros shows which way a file really runs, whatever its dataset's page says. */
static const char *read_pose(const GPtrArray *cells, const int *columns, VsPoseStyle style,
                             double *pose)
{
    const char *flaw;

    if (style.form == VS_POSES_COLUMNS)
        flaw = from_matrix(cells, 0, 16, fits_columns(cells, 0), pose);
    else if (style.form == VS_POSES_QUATERNION)
        flaw = from_quaternion(cells, columns, pose);
    else
        flaw = from_matrix(cells, 1, VS_POSE_NUMBERS, FALSE, pose);
    for (int i = 0; i < VS_POSE_NUMBERS; i++) {
        if (style.left_handed && (i / 4 == 1) != (i % 4 == 1))
            pose[i] = -pose[i];
        if (i % 4 == 3)
            pose[i] *= style.unit_mm;
    }
    return flaw ? flaw : find_flaw(pose);
}

static void count_bad(VsBadPoses *bad, guint row, const char *cause)
{
    if (bad->count++ == 0) {
        bad->first = row + 1;
        bad->cause = cause;
    }
}

char *vs_bad_poses_describe(const VsBadPoses *bad)
{
    return bad->count == 1 ? g_strdup_printf(_("Row %u is no pose: %s"), bad->first, bad->cause)
                           : g_strdup_printf(_("%u rows are no poses. The first is row %u: %s"),
                                             bad->count, bad->first, bad->cause);
}

static gboolean has_no_number(const GPtrArray *cells)
{
    for (guint i = 0; i < cells->len; i++)
        if (g_ascii_strcasecmp(cells->pdata[i], "nan") == 0 || !isnan(number_at(cells, (int)i)))
            return FALSE;
    return TRUE;
}

GHashTable *vs_poses_parse(GStrv lines, GStrv more, VsPoseStyle style, VsBadPoses *bad)
{
    GHashTable *poses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    int columns[] = {0, 1, 2, 3, 4, 5, 6, [FRAME_COLUMN] = NOWHERE};
    gboolean named = style.form == VS_POSES_NAMED_ROWS;
    guint row = 0;

    *bad = (VsBadPoses){0};
    for (char **line = lines; *line; line++) {
        g_autoptr(GPtrArray) cells = split_cells(*line, named);
        double pose[VS_POSE_NUMBERS] = {0};

        if (more && *more)
            g_ptr_array_extend_and_steal(cells, split_cells(*more++, FALSE));
        if (line == lines && has_no_number(cells)) {
            read_header(cells, columns);
            continue;
        }

        int key = named ? 0 : columns[FRAME_COLUMN];
        const char *flaw = read_pose(cells, columns, style, pose);

        if (flaw || key >= (int)cells->len)
            count_bad(bad, row, flaw ? flaw : _("it names no frame"));
        else
            g_hash_table_insert(
                poses, key == NOWHERE ? g_strdup_printf("%u", row) : vs_name_key(cells->pdata[key]),
                g_memdup2(pose, sizeof pose));
        row++;
    }
    return poses;
}

/* NumPy, and the files of TUM's benchmark, put the header into a comment. */
static gboolean names_quaternion(const GPtrArray *cells)
{
    int columns[FRAME_COLUMN + 1];

    read_header(cells, columns);
    return columns[QUATERNION_NUMBERS - 1] != NOWHERE;
}

/* The cells of each row but comments. Four rows of four numbers become one. */
static GPtrArray *split_rows(GStrv lines)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    gboolean in_block = FALSE;

    for (char **line = lines; *line; line++) {
        gboolean comment = **line == '#';
        GPtrArray *cells = split_cells(*line + comment, strchr(*line, ',') != NULL);
        GPtrArray *last = in_block ? rows->pdata[rows->len - 1] : NULL;

        if (comment &&
            (rows->len > 0 || cells->len < QUATERNION_NUMBERS || !names_quaternion(cells))) {
            g_ptr_array_unref(cells);
            continue;
        }

        in_block = cells->len == 4;
        if (in_block && last && last->len < 16)
            g_ptr_array_extend_and_steal(last, cells);
        else
            g_ptr_array_add(rows, cells);
    }
    return rows;
}

/* Without a header that names a quaternion, the count of cells tells the form: 7, 12 or 16, perhaps
 * after a name or a time. */
static GArray *read_rows(GPtrArray *rows, VsBadPoses *bad)
{
    GArray *poses = g_array_new(FALSE, FALSE, sizeof(double[VS_POSE_NUMBERS]));
    int columns[FRAME_COLUMN + 1] = {[QUATERNION_NUMBERS - 1] = NOWHERE};

    if (rows->len > 0 && has_no_number(rows->pdata[0])) {
        read_header(rows->pdata[0], columns);
        g_ptr_array_remove_index(rows, 0);
    }

    guint width = rows->len > 0 ? ((GPtrArray *)rows->pdata[0])->len : 0;
    gboolean titled = columns[QUATERNION_NUMBERS - 1] != NOWHERE, by_columns = width >= 15;
    gboolean quaternions = titled || width <= QUATERNION_NUMBERS + 1;
    guint count = by_columns ? 16 : VS_POSE_NUMBERS;
    int first = width == (quaternions ? QUATERNION_NUMBERS : count) + 1;

    for (int i = 0; !titled && i < QUATERNION_NUMBERS; i++)
        columns[i] = first + i;
    for (guint i = 0; by_columns && i < rows->len; i++)
        by_columns =
            ((GPtrArray *)rows->pdata[i])->len != width || fits_columns(rows->pdata[i], first);
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *cells = rows->pdata[i];
        double pose[VS_POSE_NUMBERS] = {0};
        const char *flaw = quaternions ? from_quaternion(cells, columns, pose)
                                       : from_matrix(cells, first, count, by_columns, pose);

        if (quaternions && (cells->len != width || width < QUATERNION_NUMBERS))
            flaw = miscounted();
        if (flaw || (flaw = find_flaw(pose)))
            count_bad(bad, i, flaw);
        g_array_append_vals(poses, pose, 1);
    }
    return poses;
}

GArray *vs_pose_list_read(const char *path, GError **error)
{
    g_auto(GStrv) lines = vs_text_read_lines(path, error);
    VsBadPoses bad = {0};

    if (!lines)
        return NULL;

    g_autoptr(GPtrArray) rows = split_rows(lines);
    g_autoptr(GArray) poses = read_rows(rows, &bad);
    g_autofree char *cause = bad.count ? vs_bad_poses_describe(&bad) : NULL;

    if (poses->len > 0 && !cause)
        return g_steal_pointer(&poses);
    vs_fail(error, VS_ERROR_BAD_INPUT, "%s", cause ? cause : _("It holds no poses"));
    vs_file_blame(path, error);
    return NULL;
}
