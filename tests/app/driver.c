#include "tests/app/driver.h"

#include "app/project/staging.h"
#include "engine/media/image-file.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

typedef struct {
    GTestFunc test;
} Case;

static gpointer keep(gpointer data, GDestroyNotify destroy)
{
    g_assert_nonnull(data);
    g_test_queue_destroy(destroy, data);
    return data;
}

static void run_in_new_folder(gconstpointer data)
{
    g_autofree char *home = g_get_current_dir();

    g_assert_no_errno(g_chdir(vs_test_folder()));
    ((const Case *)data)->test();
    g_assert_no_errno(g_chdir(home));
}

void add_test(const char *name, GTestFunc test)
{
    g_test_add_data_func_full(name, g_memdup2(&(Case){test}, sizeof(Case)), run_in_new_folder,
                              g_free);
}

GSubprocess *start_verisim(const char *const *words, GSpawnChildSetupFunc set_up)
{
    return start_under((const char *[]){NULL}, words, set_up);
}

GSubprocess *start_under(const char *const *program, const char *const *words,
                         GSpawnChildSetupFunc set_up)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GError) error = NULL;

    g_strv_builder_addv(builder, (const char **)program);
    g_strv_builder_add(builder, g_getenv("VERISIM"));
    g_strv_builder_addv(builder, (const char **)words);
    g_subprocess_launcher_set_child_setup(launcher, set_up, NULL, NULL);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, (const char **)argv, &error);
    g_assert_no_error(error);
    return keep(process, g_object_unref);
}

Ending wait_for(GSubprocess *process)
{
    g_autoptr(GError) error = NULL;
    char *out = NULL, *err = NULL;

    g_subprocess_communicate_utf8(process, NULL, NULL, &out, &err, &error);
    g_assert_no_error(error);
    return (Ending){g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process)
                                                        : -g_subprocess_get_term_sig(process),
                    keep(out, g_free), keep(err, g_free)};
}

void await_file(GSubprocess *process, const char *path)
{
    while (g_subprocess_get_identifier(process) && !exists(path))
        g_usleep(1000);
    if (!exists(path))
        g_error("%s never appeared:\n%s", path, wait_for(process).err);
}

static JsonObject *parse_object(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) root = json_from_string(text, &error);

    g_assert_no_error(error);
    g_assert_true(root && JSON_NODE_HOLDS_OBJECT(root));
    return keep(json_node_dup_object(root), (GDestroyNotify)json_object_unref);
}

/* A sanitizer's report also ends a process with 1. */
static void assert_status(Ending ending, int status)
{
    if (ending.status != status || strstr(ending.err, "Sanitizer"))
        g_error("The status is %d, where %d was due, after:\n%s", ending.status, status,
                ending.err);
}

JsonObject *answer_of(Ending ending, int status)
{
    assert_status(ending, status);
    return parse_object(ending.out);
}

void assert_ending(Ending ending, int status, const char *const *phrases)
{
    assert_status(ending, status);
    for (; *phrases; phrases++)
        assert_holds(ending.err, *phrases);
}

void make_folders(void)
{
    const char *count = text_of("%d", STUDY_FRAMES);

    SUCCEED("simulate", "--out", "plain", "--count", count, "--size", "67x45");
    SUCCEED("simulate", "--out", "camera", "--count", count, "--size", "67x45", "--look", "camera");
}

void make_study(void)
{
    make_folders();
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
}

const char *text_of(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(text, g_free);
}

gboolean exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

guint count_files(const char *folder)
{
    g_auto(GStrv) names = vs_folder_names(folder);

    return g_strv_length(names);
}

static const char *content_of(const char *path, gsize *size)
{
    g_autoptr(GError) error = NULL;
    char *content = NULL;

    g_file_get_contents(path, &content, size, &error);
    g_assert_no_error(error);
    return keep(content, g_free);
}

const char *fingerprint(const char *path)
{
    g_auto(GStrv) names = vs_folder_names(path);
    gsize size = 0;
    const char *content = g_file_test(path, G_FILE_TEST_IS_DIR) ? "" : content_of(path, &size);

    for (char **name = names; *name; name++) {
        content = text_of("%s/%s/%s", content, *name, fingerprint(text_of("%s/%s", path, *name)));
        size = strlen(content);
    }
    return keep(g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)content, size),
                g_free);
}

void put_file(const char *path, const void *data, gssize size)
{
    g_autofree char *folder = g_path_get_dirname(path);

    g_assert_no_errno(g_mkdir_with_parents(folder, 0777));
    g_assert_true(g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0777, NULL));
}

void copy_file(const char *from, const char *to)
{
    gsize size = 0;
    const char *content = content_of(from, &size);

    put_file(to, content, (gssize)size);
}

void cut_in_half(const char *path)
{
    gsize size = 0;
    const char *content = content_of(path, &size);

    put_file(path, content, (gssize)size / 2);
}

void put_black_picture(const char *path, int width, int height)
{
    g_autoptr(VsImage) image = vs_image_new(width, height, NULL);

    g_assert_true(vs_image_write(image, path, NULL));
}

const VsImage *picture_at(const char *path)
{
    g_autoptr(GError) error = NULL;
    VsImage *image = vs_image_read(path, &error);

    g_assert_no_error(error);
    return keep(image, (GDestroyNotify)vs_image_unref);
}

JsonObject *json_at(const char *path)
{
    return parse_object(content_of(path, NULL));
}

GPtrArray *objects_of(JsonObject *object, const char *key)
{
    return keep(vs_json_objects(object, key), (GDestroyNotify)g_ptr_array_unref);
}

JsonObject *find_entry(JsonObject *object, const char *key, const char *member, const char *ending)
{
    const GPtrArray *entries = objects_of(object, key);

    for (guint i = 0; i < entries->len; i++)
        if (g_str_has_suffix(vs_json_text(entries->pdata[i], member), ending))
            return entries->pdata[i];
    g_error("No “%s” in “%s” ends with “%s”:\n%s", member, key, ending, vs_json_print(object));
}
