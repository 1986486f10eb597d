#include "tests/ui/fixtures.h"

#include <glob.h>
#include <json-glib/json-glib.h>

#include "app/jobs/import.h"
#include "app/jobs/simulate.h"

const char *const vs_tiny_settings[] = {"size=32x32",         "generator_width=4",
                                        "generator_blocks=4", "discriminator_width=4",
                                        "preview_every=10",   NULL};

static const char *keep(char *text)
{
    g_test_queue_free(text);
    return text;
}

static void run_job(VsJob *job)
{
    g_autoptr(GError) error = NULL;
    vs_job_run(job, &error);
    g_assert_no_error(error);
    g_object_unref(job);
}

const char *vs_fixture_path(const char *folder, const char *relative)
{
    return keep(g_build_filename(folder, relative, NULL));
}

const char *vs_fixture_frames(const char *folder, const char *name, VsDomainKind domain)
{
    const char *path = vs_fixture_path(folder, name);
    VsSimulation simulation = {.look = domain == VS_REAL ? VS_LOOK_CAMERA : VS_LOOK_PLAIN,
                               .count = VS_FIXTURE_FRAMES,
                               .size = {VS_FIXTURE_WIDTH, VS_FIXTURE_HEIGHT},
                               .seed = g_str_hash(name)};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        run_job(vs_simulate_job_new(&simulation, path));
    return path;
}

const char *vs_fixture_project(const char *folder)
{
    const char *project = vs_fixture_path(folder, "study");
    const VsDatasetSource sources[] = {
        {.domain = VS_SYNTHETIC, .folder = vs_fixture_frames(folder, "renders", VS_SYNTHETIC)},
        {.domain = VS_REAL, .folder = vs_fixture_frames(folder, "surgery", VS_REAL)},
    };
    run_job(vs_new_project_job_new(project, sources, G_N_ELEMENTS(sources)));
    return project;
}

static void train(VsTrainRequest request, int steps)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)vs_tiny_settings);
    g_strv_builder_add(builder, keep(g_strdup_printf("steps=%d", steps)));
    g_auto(GStrv) settings = g_strv_builder_end(builder);
    g_autoptr(VsEngine) engine = vs_engine_new(NULL, NULL);
    request.preset = "quick";
    request.settings = (const char **)settings;
    run_job(vs_train_job_new(engine, &request));
}

void vs_fixture_run(const char *project, const char *name, int steps)
{
    train((VsTrainRequest){.project = project, .run = name}, steps);
}

void vs_fixture_virtual_run(const char *project, const char *name, const char *clean)
{
    train(
        (VsTrainRequest){.project = project, .run = name, .method = "local-global", .clean = clean},
        2);
}

void vs_fixture_write(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

const char *vs_fixture_picture(const char *folder, guint index)
{
    glob_t found;
    g_assert_cmpint(glob(vs_fixture_path(folder, "*.png"), 0, NULL, &found), ==, 0);
    const char *path = index < found.gl_pathc ? keep(g_strdup(found.gl_pathv[index])) : NULL;
    globfree(&found);
    return path;
}

const char *vs_fixture_json(const char *path, const char *member)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) error = NULL;
    json_parser_load_from_file(parser, path, &error);
    g_assert_no_error(error);
    JsonNode *node =
        json_object_get_member(json_node_get_object(json_parser_get_root(parser)), member);
    g_assert_nonnull(node);
    return keep(json_to_string(node, FALSE));
}

void vs_fixture_start_run(const char *name, const char *steps)
{
    vs_ui_press("<Control>t");
    vs_fixture_confirm_run(name, steps);
}

void vs_fixture_confirm_run(const char *name, const char *steps)
{
    GtkWidget *dialog = vs_ui_front();
    vs_ui_type(vs_ui_named(dialog, "name_row"), name);
    vs_ui_click("All Settings");
    vs_ui_type(vs_ui_named(dialog, "steps"), steps);
    for (const char *const *setting = vs_tiny_settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        vs_ui_type(vs_ui_named(dialog, parts[0]), parts[1]);
    }
    vs_ui_click("Start Training");
    VS_WAIT_UNTIL(!vs_ui_shows("All Settings"));
}

int vs_fixture_steps_seen(void)
{
    VsRunItem *run = vs_ui_study() ? vs_study_selected_run(vs_ui_study()) : NULL;
    return run && run->snapshot ? run->snapshot->steps_done : 0;
}
