#include "engine/media/weights.h"
#include "tests/media/samples.h"

#include <math.h>

static const char *const samples[] = {"weights.safetensors", "weights.pth", "weights-legacy.pth",
                                      "weights-checkpoint.pth"};

static VsTensorSet *read_weights(const char *path)
{
    g_autoptr(GError) error = NULL;
    VsTensorSet *set = vs_weights_read(path, &error);

    g_assert_no_error(error);
    return set;
}

static void assert_sample_values(const VsTensorSet *set)
{
    static const char *const ramps[] = {"f32", "f64", "f16", "bf16", "strided", "offset"};
    static const gint64 dims[] = {2, 3, 4};

    g_assert_cmpuint(set->tensors->len, ==, G_N_ELEMENTS(ramps) + 2);
    for (gsize i = 0; i < G_N_ELEMENTS(ramps); i++) {
        const VsTensor *tensor = vs_tensor_set_find(set, ramps[i]);

        g_assert_cmpmem(tensor->dims, tensor->rank * sizeof *dims, dims, sizeof dims);
        for (int j = 0; j < 24; j++)
            g_assert_cmpfloat(tensor->data[j], ==, j / 4.0 - 2);
    }
    g_assert_cmpint(vs_tensor_set_find(set, "steps")->rank, ==, 0);
    g_assert_cmpfloat(vs_tensor_set_find(set, "steps")->data[0], ==, -7);
    g_assert_cmpuint(vs_tensor_set_find(set, "empty")->count, ==, 0);
}

static void test_samples(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(VsTensorSet) set = read_weights(sample_path(samples[i]));

        assert_sample_values(set);
    }
}

static void test_round_trip(void)
{
    const char *path = place(vs_test_folder(), "model.safetensors");
    g_autoptr(VsTensorSet) set = read_weights(sample_path("weights.safetensors"));

    vs_tensor_set_put_text(set, "a \"key\"", "two\nlines\\");
    g_assert_true(vs_weights_write(set, path, NULL));

    g_autoptr(VsTensorSet) again = read_weights(path);

    assert_sample_values(again);
    g_assert_cmpstr(vs_tensor_set_text(again, "note"), ==, "naïve");
    g_assert_cmpstr(vs_tensor_set_text(again, "a \"key\""), ==, "two\nlines\\");
}

static void test_order_does_not_matter(void)
{
    const char *folder = vs_test_folder();
    g_autoptr(VsTensorSet) first = read_weights(sample_path("weights.pth"));
    g_autoptr(VsTensorSet) second = read_weights(sample_path("weights.safetensors"));

    vs_tensor_set_put_text(first, "note", "naïve");
    g_assert_true(vs_weights_write(first, place(folder, "first"), NULL));
    g_assert_true(vs_weights_write(second, place(folder, "second"), NULL));

    g_autoptr(GBytes) first_bytes = bytes_of(place(folder, "first"));
    g_autoptr(GBytes) second_bytes = bytes_of(place(folder, "second"));

    g_assert_true(g_bytes_equal(first_bytes, second_bytes));
}

static gboolean can_read(const char *path, GError **error)
{
    g_autoptr(VsTensorSet) set = vs_weights_read(path, error);

    return set != NULL;
}

/* The counts and the sums of magnitudes are PyTorch's, in float64. */
static void test_published_networks(void)
{
    static const struct {
        const char *name;
        guint tensors;
        double sum;
    } files[] = {
        {"golden/cut_net_G.pth", 52, 8855.8157},
        {"golden/cyclegan_net_G_A.pth", 48, 8618.5018},
        {"golden/cyclegan_legacy_net_G_A.pth", 36, 5997.4413},
        {"golden/ms-ssim.safetensors", 6, 21726.9962},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = vs_test_shared_path(files[i].name);
        double sum = 0;

        if (!path)
            return;

        g_autoptr(VsTensorSet) set = read_weights(path);

        for (guint j = 0; j < set->tensors->len; j++) {
            const VsTensor *tensor = set->tensors->pdata[j];

            for (gsize k = 0; k < tensor->count; k++)
                sum += fabsf(tensor->data[k]);
        }
        g_assert_cmpuint(set->tensors->len, ==, files[i].tensors);
        g_assert_cmpfloat_with_epsilon(sum, files[i].sum, 1e-3);
        try_damaged(path, 30, can_read);
    }
}

static void test_damaged(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
        try_damaged(sample_path(samples[i]), g_test_thorough() ? 50000 : 1000, can_read);
}

static void test_changed_numbers_are_noticed(void)
{
    static const float end_of_ramp[] = {3.5f, 3.75f};
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(bytes_of(sample_path("weights.pth")));
    const char *path = place(vs_test_folder(), "net_G.pth");
    g_autoptr(GError) error = NULL;

    *(guint8 *)memmem(file->data, file->len, end_of_ramp, sizeof end_of_ramp) ^= 1;
    put_bytes(path, file->data, file->len);
    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "checksum");
}

/* Python's unpickler would make a folder. */
static void test_nothing_is_executed(void)
{
    const char *folder = vs_test_folder(), *path = place(folder, "net_G.pth");
    const char *trace = place(folder, "trace");
    g_autoptr(GBytes) legacy = bytes_of(sample_path("weights-legacy.pth"));
    g_autoptr(GString) file = g_string_new_len(g_bytes_get_data(legacy, NULL), 15);
    guint32 length = strlen(trace);
    g_autoptr(GError) error = NULL;

    g_string_append(file, "\x80\x02"
                          "cos\nmkdir\nX");
    g_string_append_len(file, (const char *)&length, sizeof length);
    g_string_append_printf(file, "%s\x85R.", trace);
    put_bytes(path, file->str, file->len);
    g_assert_false(can_read(path, &error));
    assert_refusal(&error, path, "would run Python code (os.mkdir)");
    g_assert_false(g_file_test(trace, G_FILE_TEST_EXISTS));
}

static void test_other_files(void)
{
    static const char *const causes[][2] = {{"whole-module.pth", "state_dict()"},
                                            {"two-networks.pth", "several networks (a, b)"},
                                            {"picture.png", "not a safetensors or PyTorch"}};
    const char *pointer = place(vs_test_folder(), "net_G.pth");
    g_autoptr(GError) error = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(causes); i++) {
        g_assert_false(can_read(sample_path(causes[i][0]), &error));
        assert_refusal(&error, causes[i][0], causes[i][1]);
    }
    put_text(pointer, "version https://git-lfs.github.com/spec/v1\n");
    g_assert_false(can_read(pointer, &error));
    assert_refusal(&error, pointer, "git lfs pull");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/weights/samples", test_samples);
    g_test_add_func("/weights/round-trip", test_round_trip);
    g_test_add_func("/weights/order-does-not-matter", test_order_does_not_matter);
    g_test_add_func("/weights/published-networks", test_published_networks);
    g_test_add_func("/weights/damaged", test_damaged);
    g_test_add_func("/weights/changed-numbers-are-noticed", test_changed_numbers_are_noticed);
    g_test_add_func("/weights/nothing-is-executed", test_nothing_is_executed);
    g_test_add_func("/weights/other-files", test_other_files);
    return g_test_run();
}
