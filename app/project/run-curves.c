#include "app/project/run-curves.h"

#include "engine/base/file.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

/* A line of text names the columns. Each row after it holds a step's seconds and then its losses,
 * as little-endian floats: rows of one size can be counted and cut without being parsed. */
#define HEADER "verisim-curves 1 seconds"
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { TIMED_STEPS = 100, MAX_HEADER = 1024, MAX_COLUMNS = VS_MAX_LOSSES + 1 };

typedef struct {
    double sums[VS_MAX_LOSSES];
    int counts[VS_MAX_LOSSES];
} Stretch;

struct VsCurveReader {
    char *path;
    FILE *file; /* kept open, so that a file that replaces it cannot have its inode */
    GStrv names;
    guint columns;
    int steps;
    int stride; /* steps per stretch */
    Stretch stretches[VS_CURVE_MAX_POINTS];
    float last[MAX_COLUMNS];
    float seconds[TIMED_STEPS];
};

struct VsCurveWriter {
    char *path;
    GByteArray *pending;
    gboolean has_header;
    int lost_rows;
};

void vs_curves_free(VsCurves *curves)
{
    g_strfreev(curves->names);
    g_array_unref(curves->points);
    g_free(curves);
}

static void rewind_reader(VsCurveReader *reader)
{
    char *path = reader->path;

    if (reader->file)
        (void)fclose(reader->file);
    g_strfreev(reader->names);
    memset(reader, 0, sizeof *reader);
    reader->path = path;
    reader->stride = 1;
}

VsCurveReader *vs_curve_reader_new(const char *run_folder)
{
    VsCurveReader *reader = g_new0(VsCurveReader, 1);

    reader->path = g_build_filename(run_folder, VS_RUN_CURVES, NULL);
    return reader;
}

void vs_curve_reader_free(VsCurveReader *reader)
{
    rewind_reader(reader);
    g_free(reader->path);
    g_free(reader);
}

static gboolean is_current(const VsCurveReader *reader)
{
    struct stat opened, named;

    return reader->file && fstat(fileno(reader->file), &opened) == 0 &&
           stat(reader->path, &named) == 0 && opened.st_ino == named.st_ino &&
           named.st_size >= ftello(reader->file);
}

/* Leaves the reader after the header, or without a file if there is no whole header. */
static gboolean open_rows(VsCurveReader *reader)
{
    char line[MAX_HEADER];

    rewind_reader(reader);
    reader->file = fopen(reader->path, "rbe");
    if (reader->file && fgets(line, sizeof line, reader->file) &&
        g_str_has_prefix(line, HEADER " ") && g_str_has_suffix(line, "\n") &&
        g_utf8_validate(line, -1, NULL)) {
        reader->names = g_strsplit(g_strstrip(line + strlen(HEADER)), " ", -1);
        reader->columns = g_strv_length(reader->names) + 1;
        if (reader->columns <= MAX_COLUMNS)
            return TRUE;
    }
    rewind_reader(reader);
    return FALSE;
}

/* A row that is only partly there is left for the next time. */
static gboolean read_row(VsCurveReader *reader, float *row)
{
    gsize size = reader->columns * sizeof(float);
    gsize got = fread(row, 1, size, reader->file);

    if (got < size && fseeko(reader->file, -(off_t)got, SEEK_CUR) != 0)
        rewind_reader(reader);
    return got == size;
}

static void halve_resolution(VsCurveReader *reader)
{
    for (int i = 0; i < VS_CURVE_MAX_POINTS; i++) {
        Stretch old = reader->stretches[i];

        reader->stretches[i] = (Stretch){0};
        for (int loss = 0; loss < VS_MAX_LOSSES; loss++) {
            reader->stretches[i / 2].sums[loss] += old.sums[loss];
            reader->stretches[i / 2].counts[loss] += old.counts[loss];
        }
    }
    reader->stride *= 2;
}

static void take_row(VsCurveReader *reader, const float *row)
{
    if (reader->steps / reader->stride == VS_CURVE_MAX_POINTS)
        halve_resolution(reader);

    Stretch *stretch = &reader->stretches[reader->steps / reader->stride];
    for (guint i = 1; i < reader->columns; i++) {
        reader->last[i - 1] = row[i];
        if (isfinite(row[i])) {
            stretch->sums[i - 1] += row[i];
            stretch->counts[i - 1]++;
        }
    }
    reader->seconds[reader->steps++ % TIMED_STEPS] = row[0];
}

static double mean_seconds(const VsCurveReader *reader)
{
    double sum = 0;
    int count = 0;

    for (int i = 0; i < MIN(reader->steps, TIMED_STEPS); i++) {
        if (isfinite(reader->seconds[i])) {
            sum += reader->seconds[i];
            count++;
        }
    }
    return count ? sum / count : 0;
}

VsCurves *vs_curve_reader_read(VsCurveReader *reader)
{
    VsCurves *curves = g_new0(VsCurves, 1);
    float row[MAX_COLUMNS];

    if (is_current(reader) || open_rows(reader))
        while (read_row(reader, row))
            take_row(reader, row);

    curves->names = reader->names ? g_strdupv(reader->names) : g_new0(char *, 1);
    curves->points = g_array_new(FALSE, FALSE, sizeof(VsCurvePoint));
    curves->steps = reader->steps;
    curves->seconds_per_step = mean_seconds(reader);
    memcpy(curves->last, reader->last, sizeof curves->last);
    for (int first = 0; first < reader->steps; first += reader->stride) {
        const Stretch *stretch = &reader->stretches[first / reader->stride];
        VsCurvePoint point = {.step = MIN(first + reader->stride, reader->steps)};

        for (int i = 0; i < VS_MAX_LOSSES; i++)
            point.losses[i] = stretch->counts[i] ? stretch->sums[i] / stretch->counts[i] : NAN;
        g_array_append_val(curves->points, point);
    }
    return curves;
}

VsCurveTable *vs_curve_table_read(const char *run_folder)
{
    VsCurveReader *reader = vs_curve_reader_new(run_folder);
    VsCurveTable *table = g_new0(VsCurveTable, 1);
    gboolean opened = open_rows(reader);
    float row[MAX_COLUMNS];

    table->names = opened ? g_strdupv(reader->names) : g_new0(char *, 1);
    table->columns = g_strv_length(table->names) + 1;
    table->numbers = g_array_new(FALSE, FALSE, sizeof(float));
    for (; opened && read_row(reader, row); table->steps++)
        g_array_append_vals(table->numbers, row, table->columns);
    vs_curve_reader_free(reader);
    return table;
}

void vs_curve_table_free(VsCurveTable *table)
{
    g_strfreev(table->names);
    g_array_unref(table->numbers);
    g_free(table);
}

const float *vs_curve_table_row(const VsCurveTable *table, int step)
{
    return &g_array_index(table->numbers, float, (gsize)(step - 1) * table->columns);
}

static gboolean same_losses(const float *first, const float *second, guint columns)
{
    for (guint i = 1; i < columns; i++)
        if (first[i] != second[i] && !(isnan(first[i]) && isnan(second[i])))
            return FALSE;
    return TRUE;
}

static int first_difference(const VsCurveTable *first, const VsCurveTable *second, int steps,
                            int *compared)
{
    for (int step = 1; step <= MIN(steps, MIN(first->steps, second->steps)); step++) {
        const float *a = vs_curve_table_row(first, step), *b = vs_curve_table_row(second, step);

        if (isnan(a[0]) || isnan(b[0]))
            continue;
        if (first->columns != second->columns || !same_losses(a, b, first->columns))
            return step;
        if (compared)
            ++*compared;
    }
    return 0;
}

int vs_curves_first_difference(const char *first_folder, const char *second_folder, int steps,
                               int *compared)
{
    VsCurveTable *first = vs_curve_table_read(first_folder);
    VsCurveTable *second = vs_curve_table_read(second_folder);
    int step = first_difference(first, second, steps, compared);

    vs_curve_table_free(first);
    vs_curve_table_free(second);
    return step;
}

static void add_header(VsCurveWriter *writer, const char *const *names)
{
    g_autofree char *list = g_strjoinv(" ", (GStrv)names);
    g_autofree char *line = g_strconcat(HEADER " ", list, "\n", NULL);

    g_byte_array_append(writer->pending, (const guint8 *)line, strlen(line));
    writer->has_header = TRUE;
}

static void add_number(VsCurveWriter *writer, float number)
{
    g_byte_array_append(writer->pending, (const guint8 *)&number, sizeof number);
}

VsCurveWriter *vs_curve_writer_new(const char *run_folder, int steps, GError **error)
{
    VsCurveWriter *writer = g_new0(VsCurveWriter, 1);
    VsCurveReader *old = vs_curve_reader_new(run_folder);
    float row[MAX_COLUMNS];

    writer->path = g_build_filename(run_folder, VS_RUN_CURVES, NULL);
    writer->pending = g_byte_array_new();
    writer->lost_rows = steps;
    if (steps > 0 && open_rows(old)) {
        add_header(writer, (const char *const *)old->names);
        for (; writer->lost_rows > 0 && read_row(old, row); writer->lost_rows--)
            g_byte_array_append(writer->pending, (const guint8 *)row, old->columns * sizeof(float));
    }
    vs_curve_reader_free(old);
    if (!vs_file_write(writer->path, writer->pending->data, writer->pending->len, error)) {
        vs_curve_writer_free(writer);
        return NULL;
    }
    g_byte_array_set_size(writer->pending, 0);
    return writer;
}

void vs_curve_writer_free(VsCurveWriter *writer)
{
    g_byte_array_unref(writer->pending);
    g_free(writer->path);
    g_free(writer);
}

void vs_curve_writer_add(VsCurveWriter *writer, const VsStepResult *result, double seconds)
{
    if (!writer->has_header) {
        const char *names[MAX_COLUMNS] = {0};
        memcpy(names, result->names, result->count * sizeof *names);
        add_header(writer, names);
    }
    for (; writer->lost_rows > 0; writer->lost_rows--)
        for (int i = 0; i <= result->count; i++)
            add_number(writer, NAN);
    add_number(writer, seconds);
    for (int i = 0; i < result->count; i++)
        add_number(writer, result->values[i]);
}

gboolean vs_curve_writer_flush(VsCurveWriter *writer, GError **error)
{
    if (writer->pending->len > 0 &&
        !vs_file_append(writer->path, writer->pending->data, writer->pending->len, error))
        return FALSE;
    g_byte_array_set_size(writer->pending, 0);
    return TRUE;
}
