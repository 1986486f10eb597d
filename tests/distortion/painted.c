#include "tests/distortion/painted.h"

#include "app/jobs/add-translated.h"
#include "app/jobs/import.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

static const char *const names[VS_PAINTED_FRAMES] = {"a_1", "a_2", "a_3", "b_1"};

static const char *path_of(const char *folder, const char *part, const char *frame)
{
    g_autofree char *parent = g_build_filename(folder, part, NULL);
    char *path = frame ? g_strconcat(parent, "/", frame, ".png", NULL) : g_strdup(parent);

    g_assert_true(!frame || vs_file_make_folder(parent, NULL));
    g_test_queue_free(path);
    return path;
}

static void fill(VsImage *image, VsBox box, guint32 color)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            for (int channel = 0; channel < 3; channel++)
                image->pixels[3 * (y * image->width + x) + channel] = color >> (16 - 8 * channel);
}

static void paint_two(const char *folder, const char *frame, VsBox box, guint32 color, VsBox other,
                      guint32 other_color)
{
    g_autoptr(VsImage) image = vs_image_new(VS_PAINTED_WIDTH, VS_PAINTED_HEIGHT, NULL);

    fill(image, (VsBox){0, 0, VS_PAINTED_WIDTH, 2}, 0x000080);
    fill(image, box, color);
    fill(image, other, other_color);
    g_assert_true(vs_image_write(image, path_of(folder, "painted", frame), NULL));
}

void vs_paint(const char *folder, const char *frame, VsBox box, guint32 color)
{
    paint_two(folder, frame, box, color, (VsBox){0}, 0);
}

static void render(const char *folder, int index)
{
    const gboolean held_out = names[index][0] == 'b';
    g_autoptr(VsImage) image = vs_image_new(VS_PAINTED_WIDTH, VS_PAINTED_HEIGHT, NULL);
    g_autoptr(VsMask) mask = vs_mask_new(VS_PAINTED_WIDTH, VS_PAINTED_HEIGHT, NULL);

    for (int y = 0; y < VS_PAINTED_HEIGHT; y++) {
        for (int x = 0; x < VS_PAINTED_WIDTH; x++) {
            const guint32 organ = x < VS_PAINTED_WIDTH / 2 ? VS_LIVER : VS_GALLBLADDER;
            const guint32 value = y >= 56 ? VS_TOOL : organ;

            mask->values[y * VS_PAINTED_WIDTH + x] = value;
            fill(image, (VsBox){x, y, 1, 1}, 0x601010 + 0x0c1410 * value + 8 * index);
        }
    }

    const char *images = held_out ? "renders/test/images" : "renders/train/images";
    const char *masks = held_out ? "renders/test/masks" : "renders/train/masks";
    g_assert_true(vs_image_write(image, path_of(folder, images, names[index]), NULL));
    g_assert_true(vs_mask_write(mask, NULL, path_of(folder, masks, names[index]), NULL));
    g_assert_true(g_file_set_contents(
        path_of(folder, "renders/classes.json", NULL),
        "{\"classes\": [{\"value\": 1, \"name\": \"liver\"}, {\"value\": 4, \"name\": "
        "\"gallbladder\"}, {\"value\": 9, \"name\": \"tool <b>&\"}]}",
        -1, NULL));
}

static void run_well(VsJob *job)
{
    g_autoptr(GError) error = NULL;

    vs_job_run(job, &error);
    g_assert_no_error(error);
    g_object_unref(job);
}

const char *vs_painted_project(const char *folder)
{
    const char *project = path_of(folder, "study", NULL);

    for (int i = 0; i < VS_PAINTED_FRAMES; i++)
        render(folder, i);
    vs_paint(folder, "a_1", (VsBox){0}, 0);
    vs_paint(folder, "a_2", VS_PAINTED_BOX, 0xcc0000 | VS_LIVER);
    paint_two(folder, "a_3", VS_PAINTED_BOX, 0x660000 | VS_LIVER, (VsBox){8, 24, 12, 12}, 0x009900);
    paint_two(folder, "b_1", (VsBox){40, 30, 24, 8}, 0xff0000 | VS_TOOL, (VsBox){4, 4, 2, 2},
              0x00ff00);

    const VsDatasetSource source = {.domain = VS_SYNTHETIC,
                                    .folder = path_of(folder, "renders", NULL)};
    run_well(vs_new_project_job_new(project, &source, 1));
    run_well(vs_add_translated_job_new(project, "painted", path_of(folder, "painted", NULL),
                                       VS_SYNTHETIC));
    return project;
}

VsJob *vs_painted_score(const char *project, VsDistortionRequest request)
{
    g_autoptr(VsEngine) engine = vs_engine_new("cpu", NULL);

    request.project = project;
    request.run = request.run ? request.run : "painted";

    VsJob *job = vs_distortion_job_new(engine, request);
    g_test_queue_unref(job);
    vs_job_run(job, NULL);
    return job;
}
