#include "app/datasets/poses.h"

#include "app/datasets/names.h"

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

/* The bottom row of zeros shows which way a file really runs, whatever its dataset's page says. */
static void from_matrix(const GPtrArray *cells, double *pose)
{
    gboolean by_columns =
        number_at(cells, 3) == 0 && number_at(cells, 7) == 0 && number_at(cells, 11) == 0;

    for (int i = 0; i < VS_POSE_NUMBERS; i++)
        pose[i] = cells->len == 16 ? number_at(cells, by_columns ? i % 4 * 4 + i / 4 : i) : NAN;
}

static void from_quaternion(const GPtrArray *cells, const int *columns, double *pose)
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
}

static gboolean is_rigid(const double *pose)
{
    for (gsize a = 0; a < 3; a++) {
        for (gsize b = 0; b < 3; b++) {
            const double *p = pose + 4 * a, *q = pose + 4 * b;

            if (!(fabs(p[0] * q[0] + p[1] * q[1] + p[2] * q[2] - (a == b)) < 0.02) ||
                !isfinite(p[3]))
                return FALSE;
        }
    }
    return TRUE;
}

static void read_header(const GPtrArray *cells, int *columns)
{
    static const char *const names[][3] = {
        {"tx", "trans x", "x"}, {"ty", "trans y", "y"},
        {"tz", "trans z", "z"}, {"rx", "quot x", "qx"},
        {"ry", "quot y", "qy"}, {"rz", "quot z", "qz"},
        {"rw", "quot w", "qw"}, {"imageframe", "image frame", "frame"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        columns[i] = NOWHERE;
        for (guint j = 0; j < cells->len; j++) {
            g_autofree char *key = vs_name_key(cells->pdata[j]);

            for (gsize k = 0; k < G_N_ELEMENTS(names[i]); k++)
                columns[i] = g_str_equal(key, names[i][k]) ? (int)j : columns[i];
        }
    }
}

static gboolean read_pose(const GPtrArray *cells, const int *columns, VsPoseStyle style,
                          double *pose)
{
    if (style.form == VS_POSES_COLUMNS)
        from_matrix(cells, pose);
    else if (style.form == VS_POSES_QUATERNION)
        from_quaternion(cells, columns, pose);
    for (int i = 0; i < VS_POSE_NUMBERS; i++) {
        if (style.form == VS_POSES_NAMED_ROWS)
            pose[i] = cells->len == 1 + VS_POSE_NUMBERS ? number_at(cells, i + 1) : NAN;
        if (style.left_handed && (i / 4 == 1) != (i % 4 == 1))
            pose[i] = -pose[i];
        if (i % 4 == 3)
            pose[i] *= style.unit_mm;
    }
    return is_rigid(pose);
}

static gboolean has_no_number(const GPtrArray *cells)
{
    for (guint i = 0; i < cells->len; i++)
        if (g_ascii_strcasecmp(cells->pdata[i], "nan") == 0 || !isnan(number_at(cells, (int)i)))
            return FALSE;
    return TRUE;
}

GHashTable *vs_poses_parse(GStrv lines, GStrv more, VsPoseStyle style, guint *bad)
{
    GHashTable *poses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    int columns[] = {0, 1, 2, 3, 4, 5, 6, [FRAME_COLUMN] = NOWHERE};
    gboolean named = style.form == VS_POSES_NAMED_ROWS;
    guint row = 0;

    *bad = 0;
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

        if (!read_pose(cells, columns, style, pose) || key >= (int)cells->len)
            ++*bad;
        else
            g_hash_table_insert(
                poses, key == NOWHERE ? g_strdup_printf("%u", row) : vs_name_key(cells->pdata[key]),
                g_memdup2(pose, sizeof pose));
        row++;
    }
    return poses;
}
