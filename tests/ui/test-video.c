#include "app/project/staging.h"
#include "tests/ui/fixtures.h"
#include "ui/video/frames-dialog.h"

/* Two seconds of 12 simulated frames, of which the second half is another phase. */
static const char *make_video(const char *folder)
{
    const char *frames = vs_fixture_frames(folder, "frames", VS_REAL);
    const char *video = vs_fixture_path(folder, "op.mp4");
    const char *words[] = {g_getenv("FFMPEG"),
                           "-v",
                           "error",
                           "-stream_loop",
                           "1",
                           "-framerate",
                           "6",
                           "-pattern_type",
                           "glob",
                           "-i",
                           vs_fixture_path(frames, "images/*.png"),
                           "-c:v",
                           "mpeg4",
                           video,
                           NULL};
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (GStrv)words, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    vs_fixture_write(vs_fixture_path(folder, "op-phase.txt"), "0\t<Early> & first\n6\tLate\n");
    return video;
}

static void give_paths(const char *input, const char *location)
{
    vs_ui_drop_folder(vs_ui_named(vs_ui_front(), "input_row"), input);
    vs_ui_drop_folder(vs_ui_named(vs_ui_front(), "location_row"), location);
}

static guint count_in(const char *folder, const char *relative)
{
    g_auto(GStrv) names = vs_folder_names(vs_fixture_path(folder, relative));
    return g_strv_length(names);
}

static void close_dialog(void)
{
    adw_dialog_close(ADW_DIALOG(vs_ui_front()));
    VS_WAIT_UNTIL(vs_ui_front() == vs_ui_window());
}

static void test_cutting(void)
{
    const char *folder = vs_test_folder(), *video = make_video(folder);
    vs_ui_open(NULL);
    vs_ui_press("<Control><Shift>f");
    give_paths(video, folder);
    VS_WAIT_FOR_TEXT("10 frames of 12 are chosen");

    vs_ui_type(vs_ui_named(vs_ui_front(), "from_row"), "soon");
    VS_WAIT_FOR_TEXT("“soon” is not a time");
    g_assert_null(vs_ui_button("Cut"));
    vs_ui_type(vs_ui_named(vs_ui_front(), "from_row"), "0:01");
    vs_ui_type(vs_ui_named(vs_ui_front(), "rate_row"), "3");
    VS_WAIT_FOR_TEXT("3 frames of 12 are chosen");
    vs_ui_click("Cut");
    VS_WAIT_FOR_TEXT("Wrote 3 frames");
    g_assert_cmpuint(count_in(folder, "op-frames/op"), ==, 3);
    vs_ui_click("Cut");
    VS_WAIT_FOR_TEXT("never overwritten");
    close_dialog();
    vs_ui_close();
}

static void keep_selection(const VsSelection *selection, gpointer kept)
{
    *(VsSelection **)kept = vs_selection_copy(selection);
}

static void test_asking(void)
{
    const char *video = make_video(vs_test_folder());
    g_autoptr(VsSelection) selection = NULL;
    vs_ui_open(NULL);
    vs_frames_dialog_ask(vs_ui_window(), video, keep_selection, &selection);
    VS_WAIT_FOR_TEXT("10 frames of 12");

    GtkWidget *phases = vs_ui_named(vs_ui_front(), "phase_row");
    adw_expander_row_set_expanded(ADW_EXPANDER_ROW(phases), TRUE);
    VS_WAIT_FOR_TEXT("<Early> & first");
    adw_switch_row_set_active(vs_ui_first(phases, ADW_TYPE_SWITCH_ROW), FALSE);
    VS_WAIT_FOR_TEXT("5 frames of 12");
    vs_ui_click("Use These Frames");
    VS_WAIT_UNTIL(selection);
    g_assert_cmpstrv(selection->phases, ((const char *[]){"Late", NULL}));
    g_assert_true(selection->footage && selection->mask_text && selection->drop_out_of_body);
    vs_ui_close();
}

static void test_translating(void)
{
    const char *folder = vs_test_folder(), *video = make_video(folder);
    const char *project = vs_fixture_project(folder);
    vs_fixture_run(project, "first", 1);
    vs_ui_open(project);
    VS_WAIT_UNTIL(vs_ui_study() && vs_run_item_usable(vs_study_selected_run(vs_ui_study())));
    vs_ui_press("<Control><Shift>t");
    give_paths(video, folder);
    VS_WAIT_FOR_TEXT("12 frames of 12");
    adw_switch_row_set_active(vs_ui_named(vs_ui_front(), "video_row"), TRUE);
    vs_ui_click("Translate");
    VS_WAIT_FOR_TEXT("Wrote 12 frames");

    g_autoptr(VsVideo) written =
        vs_video_index(vs_fixture_path(folder, "op-translated.mp4"), NULL, NULL, NULL);
    g_assert_cmpuint(written->frames, ==, 12);
    g_assert_cmpfloat_with_epsilon(vs_video_seconds(written), 2, 0.001);

    give_paths(vs_fixture_path(folder, "renders"), folder);
    vs_ui_click("Translate");
    VS_WAIT_FOR_TEXT("Wrote 6 frames");
    g_assert_cmpuint(count_in(folder, "renders-translated"), ==, VS_FIXTURE_FRAMES);
    close_dialog();
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/video/cutting", test_cutting);
    g_test_add_func("/video/asking", test_asking);
    g_test_add_func("/video/translating", test_translating);
    return vs_harness_run(g_test_run);
}
