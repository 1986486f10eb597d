/* What `export` and `convert` refuse or leave out. */
#include "app/jobs/export.h"
#include "engine/base/file.h"
#include "engine/media/mask-file.h"
#include "tests/app/driver.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define EXPORT(format) "export", "study", "--run", "a", "--out", format, "--format", format

static void train(void)
{
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
    TRAIN("a", "--steps", "1");
}

static void test_unlabelled_frame_is_never_called_empty(void)
{
    make_folders();
    g_assert_true(vs_file_remove("plain/masks/000001.png", NULL));
    train();
    for (const char *const *format = WORDS("coco", "voc", "yolo", "nnunet"); *format; format++) {
        JsonObject *answer = SUCCEED(EXPORT(*format));

        assert_count(answer, "images", STUDY_FRAMES - 1);
        assert_text(find_entry(answer, "left_out", "file", "000001.png"), "reason", "missing-mask");
    }
    assert_count(SUCCEED(EXPORT("cvat")), "images", STUDY_FRAMES);
    assert_count(SUCCEED(EXPORT("folder")), "masks", STUDY_FRAMES - 1);
}

static void test_edits_apply(void)
{
    static const guint32 becomes[] = {0, 1, 3, 1, 2};

    make_folders();
    train();
    put_file("edits.csv",
             "domain,value,name,ignored\nsynthetic,0,background,\nsynthetic,2,,yes\n"
             "synthetic,3,liver,\nsynthetic,4,tool,\n",
             -1);
    SUCCEED("classes", "study", "--classes", "edits.csv");
    SUCCEED("leave-out", "study", "--frame", "000001", "--domain", "synthetic");
    assert_text(find_entry(SUCCEED(EXPORT("nnunet")), "left_out", "file", "000001.png"), "reason",
                "left-out");

    JsonObject *labels =
        vs_json_object(json_at("nnunet/Dataset501_Verisim/dataset.json"), "labels");
    g_autoptr(VsMask) source = vs_mask_read("plain/masks/000000.png", NULL, NULL);
    g_autoptr(VsMask) mask =
        vs_mask_read("nnunet/Dataset501_Verisim/labelsTr/000000.png", NULL, NULL);

    assert_count(labels, "liver", 1);
    assert_count(labels, "tool", 2);
    assert_count(labels, "ignore", 3);
    for (int i = 0; i < 67 * 45; i++)
        g_assert_cmpuint(mask->values[i], ==, becomes[source->values[i]]);
}

static void test_too_many_classes_for_voc(void)
{
    g_autoptr(VsMask) mask = vs_mask_new(67, 45, NULL);

    make_folders();
    for (int i = 0; i < 67 * 45; i++)
        mask->values[i] = 1000 + i / 10;
    g_assert_true(vs_mask_write(mask, NULL, "plain/masks/000000.png", NULL));
    g_assert_true(vs_file_remove("plain/classes.json", NULL));
    train();
    FAIL(WORDS("254 classes"), EXPORT("voc"));
    g_assert_false(exists("voc"));
    assert_count(SUCCEED(EXPORT("nnunet")), "masks", STUDY_FRAMES);
}

static void test_damaged_depth_costs_only_itself(void)
{
    make_folders();
    train();
    cut_in_half("plain/depth/000000.png");
    put_file("plain/depth/000001.png", "\x76\x2f\x31\x01\x02\0\0\0tiles\0x\0\xff\xff\xff\xff", 20);

    JsonObject *answer = SUCCEED(EXPORT("folder"));

    assert_count(answer, "images", STUDY_FRAMES);
    assert_count(answer, "depths", 1);
    assert_text(find_entry(answer, "left_out", "file", "000000.png"), "reason", "bad-geometry");
    g_assert_cmpuint(count_files("folder/depth"), ==, 1);
}

static void convert_to_floats(const char *from, const char *codec, const char *to)
{
    int status = 0;

    g_assert_true(g_spawn_command_line_sync(
        text_of("ffmpeg -v error -i %s -pix_fmt grayf32le -c:v %s -f image2 -update 1 %s", from,
                codec, to),
        NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

static gboolean names_its_writer(const char *path)
{
    g_autoptr(GBytes) file = vs_file_read(path, G_MAXSIZE, NULL);

    return memmem(g_bytes_get_data(file, NULL), g_bytes_get_size(file), "writer", 6) != NULL;
}

static void test_exr_keeps_only_its_numbers(void)
{
    make_folders();
    train();
    convert_to_floats("plain/depth/000000.png", "exr", "source.exr");
    copy_file("source.exr", "plain/depth/000000.png");
    SUCCEED(EXPORT("folder"));
    convert_to_floats("source.exr", "rawvideo", "before");
    convert_to_floats("folder/depth/000000.exr", "rawvideo", "after");
    g_assert_cmpstr(fingerprint("after"), ==, fingerprint("before"));
    g_assert_true(names_its_writer("source.exr"));
    g_assert_false(names_its_writer("folder/depth/000000.exr"));
}

static int renames_left;

static int rename_until_full(const char *from, const char *to)
{
    if (strstr(to, ".incomplete") || renames_left-- > 0)
        return rename(from, to);
    errno = ENOSPC;
    return -1;
}

static void test_existing_folder_gets_all_or_nothing(void)
{
    g_autoptr(VsEngine) engine = vs_engine_new("cpu", "f32");
    gboolean done = FALSE;
    int renames = 0;

    make_folders();
    train();
    g_assert_true(vs_file_make_folder("set", NULL));
    vs_file_set_system(&(VsFileSystem){write, fsync, rename_until_full});
    for (; !done; renames++) {
        g_autoptr(VsJob) job = vs_export_job_new(
            engine, (VsExportRequest){.project = "study", .run = "a", .out = "set"});

        renames_left = renames;
        done = vs_job_run(job, NULL);
        g_assert_cmpint(count_files("set") > 0, ==, done);
    }
    vs_file_set_system(NULL);
    g_assert_cmpint(renames, >, 3);
}

static void test_convert_overwrites_nothing_unasked(void)
{
    make_folders();
    train();
    put_file("mine.pth", "mine", -1);

    const char *before = fingerprint("."), *model = "study/runs/a/model.safetensors";

    FAIL(WORDS("mine.pth", "--overwrite"), "convert", model, "--out", "mine.pth");
    FAIL(WORDS("the model itself"), "convert", "study/runs/a", "--out", model, "--overwrite");
    FAIL(WORDS("mine.pth", "not a"), "convert", "mine.pth", "--out", "new.onnx");
    MISUSE(".onnx", "convert", model, "--out", "new.txt");
    MISUSE("keeps its scale", "convert", model, "--out", "new.safetensors", "--native");
    g_assert_cmpstr(fingerprint("."), ==, before);

    SUCCEED("convert", model, "--out", "mine.pth", "--overwrite");
    assert_text(SUCCEED("convert", model, "--out", "new/copy.SafeTensors"), "scale", "32x32");
    SUCCEED("translate", "mine.pth", "plain", "--out", "pth");
    SUCCEED("translate", "new/copy.SafeTensors", "plain", "--out", "copy", "--native");
    SUCCEED("translate", model, "plain", "--out", "own", "--native");
    g_assert_cmpstr(fingerprint("pth"), ==, fingerprint("own"));
    g_assert_cmpstr(fingerprint("copy"), ==, fingerprint("own"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/export/unlabelled-frame", test_unlabelled_frame_is_never_called_empty);
    add_test("/export/edits-apply", test_edits_apply);
    add_test("/export/too-many-classes-for-voc", test_too_many_classes_for_voc);
    add_test("/export/damaged-depth", test_damaged_depth_costs_only_itself);
    add_test("/export/exr", test_exr_keeps_only_its_numbers);
    add_test("/export/all-or-nothing", test_existing_folder_gets_all_or_nothing);
    add_test("/convert/overwrites-nothing-unasked", test_convert_overwrites_nothing_unasked);
    return g_test_run();
}
