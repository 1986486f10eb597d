#include "tests/data/folders.h"

#include "app/datasets/paths.h"

void put_picture(const char *path)
{
    static guint made;
    g_autoptr(VsImage) image = vs_image_read(sample_path("picture.png"), NULL);

    /* Tinted like tissue, and with a serial number so that it is no duplicate. */
    for (int i = 0; i < SAMPLE_WIDTH * SAMPLE_HEIGHT * 3; i++)
        image->pixels[i] = i % 3 ? image->pixels[i] / 3 : 128 + image->pixels[i] / 2;
    made++;
    memcpy(image->pixels + (gsize)3 * (SAMPLE_WIDTH + 1), &made, 2);
    g_assert_true(vs_image_write(image, path, NULL));
}

void put_files(const char *folder, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);

    for (char **name = list; *name; name++) {
        const char *equals = strchr(*name, '=');
        gboolean is_mask = **name == '+';
        int length = (int)strcspn(*name + is_mask, "=");
        const char *path = place(folder, "%.*s", length, *name + is_mask);
        guint32 stripes[3] = {0};

        for (int i = 0; equals && i < 3; i++)
            stripes[i] = (guint32)strtoul(equals + 1, (char **)&equals, 0);
        if (equals)
            put_stripes(path, stripes[0], stripes[1], stripes[2]);
        else if (is_mask)
            put_sample(path, "mask-grey.png");
        else
            put_picture(path);
    }
}

void put_stripes(const char *path, guint32 left, guint32 middle, guint32 right)
{
    g_autoptr(VsMask) mask = vs_mask_new(SAMPLE_WIDTH, SAMPLE_HEIGHT, NULL);
    const guint32 stripes[] = {left, middle, right};

    for (int i = 0; i < SAMPLE_WIDTH * SAMPLE_HEIGHT; i++)
        mask->values[i] = stripes[i % SAMPLE_WIDTH / 8];

    VsMaskFormat format = {.kind = (left | middle | right) > 0xffff ? VS_MASK_COLOR : VS_MASK_GREY};

    g_assert_true(vs_mask_write(mask, &format, path, NULL));
}

const char *stripes_of(const VsDataset *dataset, guint index)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VsMask) mask = vs_frame_read_mask(dataset->frames->pdata[index], NULL, &error);

    g_assert_no_error(error);

    const guint32 *row = mask->values + (gsize)mask->width * (mask->height / 2);
    char *text = g_strdup_printf("%u,%u,%u", row[4], row[12], row[20]);

    g_test_queue_free(text);
    return text;
}

VsDataset *scan(const char *path, const char *mask_folder)
{
    return scan_as(path, &(VsScanOptions){.masks = mask_folder});
}

VsDataset *scan_as(const char *path, const VsScanOptions *options)
{
    g_autoptr(GError) error = NULL;
    VsDataset *dataset = vs_dataset_scan_as(path, options, NULL, &error);

    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)vs_dataset_free, dataset);
    return dataset;
}

VsProject *new_study(const char *folder)
{
    g_autoptr(GError) error = NULL;
    VsProject *project = vs_project_create(place(folder, "study"), &(VsProjectChange){0}, &error);

    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)vs_project_unref, project);
    return project;
}

gboolean try_adding(VsProject *project, VsDomainKind domain, const char *folder, const char *split,
                    GError **error)
{
    VsDatasetSource source = {.domain = domain, .folder = folder, .has_split = split != NULL};

    g_assert_true(!split || vs_split_parse(split, &source.split, NULL));
    return vs_project_change(project, &(VsProjectChange){.sources = &source, .count = 1}, error);
}

void add_folder(VsProject *project, VsDomainKind domain, const char *folder, const char *split)
{
    g_autoptr(GError) error = NULL;

    try_adding(project, domain, folder, split, &error);
    g_assert_no_error(error);
}

VsProjectSnapshot *look_at(VsProject *project)
{
    g_autoptr(GError) error = NULL;
    VsProjectSnapshot *snapshot = vs_project_snapshot(project, &error);

    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)vs_project_snapshot_unref, snapshot);
    return snapshot;
}

static const char *join(const GPtrArray *items, const char *between,
                        void (*append)(GString *, gconstpointer, const char *), const char *fields)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < items->len; i++)
        append(g_string_append(text, i ? between : ""), items->pdata[i], fields);

    char *joined = g_string_free_and_steal(text);

    g_test_queue_free(joined);
    return joined;
}

static void append_frame(GString *text, gconstpointer item, const char *fields)
{
    const VsFrame *frame = item;
    g_autofree char *mask =
        frame->mask_path ? vs_path_relative(frame->mask_path, frame->dataset->mask_folder) : NULL;

    for (; *fields; fields++) {
        if (*fields == 'n')
            g_string_append(text, frame->name);
        else if (*fields == 'g')
            g_string_append(text, frame->group);
        else if (*fields == 's')
            g_string_append(text, vs_split_name(frame->split));
        else if (*fields == 'm')
            g_string_append(text, mask ? mask : "-");
        else if (*fields == 'd')
            g_string_append(text, frame->depth_path ? vs_path_name(frame->depth_path) : "-");
        else if (*fields == 'i')
            g_string_append_printf(text, "%d", (int)frame->id);
        else
            g_string_append_c(text, *fields);
    }
}

const char *list_frames(const GPtrArray *frames, const char *fields)
{
    return join(frames, " ", append_frame, fields);
}

static void append_problem(GString *text, gconstpointer item, G_GNUC_UNUSED const char *fields)
{
    const VsProblem *problem = item;

    g_assert_cmpstr(problem->cause, !=, "");
    g_assert_null(strstr(problem->cause, problem->path));
    g_string_append_printf(text, "%s:%s", vs_problem_kind_name(problem->kind),
                           vs_path_name(problem->path));
}

const char *list_problems(const GPtrArray *problems)
{
    return join(problems, " ", append_problem, NULL);
}

static void append_class(GString *text, gconstpointer item, G_GNUC_UNUSED const char *fields)
{
    const VsClass *class = item;

    g_string_append_printf(text, class->ignored ? "[%s]" : "%s", class->name);
}

const char *list_classes(const GPtrArray *classes)
{
    return join(classes, ", ", append_class, NULL);
}
