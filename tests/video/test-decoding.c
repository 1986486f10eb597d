/* What is decoded is compared with what went into the `ffmpeg` program. */
#include "engine/base/error.h"
#include "engine/base/resize.h"
#include "engine/media/video.h"
#include "tests/video/films.h"

#include <sys/stat.h>

/* Two frames of the film differ by over 15 levels. */
enum { COUNT = 24, LOSS = 5 };

static VsVideo *open_video(const char *path)
{
    g_autoptr(GError) error = NULL;
    VsVideo *video = vs_video_index(path, NULL, NULL, &error);

    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)vs_video_free, video);
    return video;
}

static VsImage *read_frame(VsVideoReader *reader, guint number)
{
    g_autoptr(GError) error = NULL;
    VsImage *frame = vs_video_read(reader, number, &error);

    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)vs_image_unref, frame);
    return frame;
}

static VsImage *first_frame(const char *path)
{
    g_autoptr(VsVideoReader) reader = vs_video_reader_new(open_video(path), NULL);

    return read_frame(reader, 0);
}

static void assert_shows(VsVideoReader *reader, guint number, int moment)
{
    g_autoptr(VsImage) wanted = moving_tissue(moment);

    g_assert_cmpfloat(mean_difference(read_frame(reader, number), wanted, NULL), <, LOSS);
}

static void test_formats(void)
{
    static const char *const kinds[][2] = {
        {"b-frames.mp4", "-c:v mpeg4 -q:v 2 -bf 2 -g 6"},
        {"b-frames.avi", "-c:v mpeg4 -q:v 2 -bf 2 -g 6"},
        {"h264.mkv", "-c:v libopenh264 -b:v 9M -qmax 18 -g 5"},
        {"bare.h264", "-c:v libopenh264 -b:v 9M -qmax 18"},
        {"stream.ts", "-c:v mpeg2video -q:v 2 -bf 2"},
        {"program.mpg", "-c:v mpeg2video -q:v 2 -bf 2"},
        {"full range.avi", "-c:v mjpeg -q:v 2"},
        {"ten-bits.mov", "-c:v prores -pix_fmt yuv422p10le"},
        {"http:no extension",
         "-c:v libvpx-vp9 -deadline realtime -crf 8 -b:v 0 -g 7 -pix_fmt yuv420p -f webm"},
    };
    static const guint order[] = {0, 1, 2, 17, 23, 23, 4, 5, 12, 11, 0};

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_test_message("%s", kinds[i][0]);
        shoot(kinds[i][0], moving_tissue, COUNT, kinds[i][1]);

        const VsVideo *video = open_video(kinds[i][0]);
        g_autoptr(VsVideoReader) reader = vs_video_reader_new(video, NULL);

        g_assert_true(vs_video_recognize(kinds[i][0]));
        g_assert_cmpuint(video->frames, ==, COUNT);
        g_assert_false(video->cut_short);
        if (!g_str_has_prefix(kinds[i][0], "bare"))
            g_assert_cmpfloat_with_epsilon(vs_video_seconds(video), 2.4, 0.002);
        for (gsize j = 0; j < G_N_ELEMENTS(order); j++)
            assert_shows(reader, order[j], (int)order[j]);
    }
}

/* A cut without new encoding keeps frames before its start, and hides them. */
static void test_trimmed(void)
{
    shoot("whole.mp4", moving_tissue, COUNT, "-c:v mpeg4 -q:v 2 -g 12");
    ffmpeg("-ss 0.5 -i whole.mp4 -c copy trimmed.mp4");

    const VsVideo *video = open_video("trimmed.mp4");
    g_autoptr(VsVideoReader) reader = vs_video_reader_new(video, NULL);

    g_assert_cmpuint(video->frames, ==, COUNT - 5);
    g_assert_false(video->cut_short);
    assert_shows(reader, 0, 5);
    assert_shows(reader, 15, 20);
}

static VsImage *color_patches(G_GNUC_UNUSED int number)
{
    static const guint32 colors[] = {0xd02020, 0x20c040, 0x101010, 0xf0f0f0};
    VsImage *image = vs_image_new(256, 32, NULL);

    for (int i = 0; i < 4; i++)
        fill(image, (VsBox){i * 64, 0, 64, 32}, colors[i]);
    return image;
}

/* The wrong matrix or range would be off by 5 levels or more. */
static void test_colors(void)
{
    static const char *const kinds[][3] = {{"bt709", "tv", "yuv444p"},
                                           {"bt709", "pc", "yuv444p10le"},
                                           {"bt470bg", "pc", "yuv444p"},
                                           {"smpte170m", "tv", "yuv444p10le"}};
    g_autoptr(VsImage) wanted = color_patches(0);

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        shoot("colors.mkv", color_patches, 1,
              text_of("-c:v ffv1 -vf scale=out_color_matrix=%s:out_range=%s,format=%s", kinds[i][0],
                      kinds[i][1], kinds[i][2]));
        g_assert_cmpfloat(mean_difference(first_frame("colors.mkv"), wanted, NULL), <, 1);
    }
}

static void test_rotation(void)
{
    static const char *const turns[] = {"90",
                                        "180",
                                        "270",
                                        "0 -display_hflip",
                                        "0 -display_vflip",
                                        "90 -display_hflip",
                                        "270 -display_hflip"};

    shoot("stored.mp4", moving_tissue, 1, "-c:v mpeg4 -q:v 2");
    for (gsize i = 0; i < G_N_ELEMENTS(turns); i++) {
        const char *shown = text_of("%zu.png", i);

        ffmpeg("-display_rotation %s -i stored.mp4 -c copy turned.mp4", turns[i]);
        ffmpeg("-i turned.mp4 %s", shown);
        g_assert_cmpfloat(mean_difference(first_frame("turned.mp4"), picture_at(shown), NULL), <,
                          3);
    }
}

static void test_pixel_aspect(void)
{
    g_autoptr(VsImage) stored = moving_tissue(0);
    g_autoptr(VsImage) wanted = vs_image_resize(stored, NULL, (VsSize){256, FILM_HEIGHT}, NULL);

    shoot("wide.mp4", moving_tissue, 1, "-c:v mpeg4 -q:v 2 -vf setsar=4/3");
    g_assert_cmpfloat(mean_difference(first_frame("wide.mp4"), wanted, NULL), <, LOSS);
}

static void test_interlaced(void)
{
    shoot("fields.mkv", moving_tissue, 8,
          "-vf field=top,weave,setfield=tff -c:v ffv1 -pix_fmt yuv444p");

    const VsVideo *video = open_video("fields.mkv");
    g_autoptr(VsVideoReader) reader = vs_video_reader_new(video, NULL);

    g_assert_true(video->interlaced);
    g_assert_cmpuint(video->frames, ==, 4);
    assert_shows(reader, 1, 2);
    assert_shows(reader, 1, 2);
}

static void test_varying_rate(void)
{
    shoot("varying.mp4", moving_tissue, 6, "-vf setpts=N*N -fps_mode vfr -c:v mpeg4");

    const VsVideo *video = open_video("varying.mp4");

    g_assert_cmpuint(video->frames, ==, 6);
    for (guint i = 0; i < 6; i++)
        g_assert_cmpfloat_with_epsilon(video->times[i], i * i * 0.1, 1e-6);
}

static void test_cut_short(void)
{
    static const char *const kinds[][2] = {
        {"cut.mp4", "-movflags faststart"}, {"cut.mkv", ""}, {"cut.avi", ""}};

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        shoot(kinds[i][0], moving_tissue, COUNT, text_of("-c:v mpeg4 -q:v 2 %s", kinds[i][1]));
        cut_in_half(kinds[i][0]);

        const VsVideo *video = open_video(kinds[i][0]);
        g_autoptr(VsVideoReader) reader = vs_video_reader_new(video, NULL);

        g_assert_true(video->cut_short);
        g_assert_cmpint(abs((int)video->frames - COUNT / 2), <=, 2);
        assert_shows(reader, video->frames - 1, (int)video->frames - 1);
    }
}

/* What follows the damage is built on it, up to the next key frame. */
static void test_damage_within(void)
{
    g_autofree char *data = NULL;
    gsize size = 0;
    guint lost = 0;

    shoot("film.mp4", moving_tissue, COUNT, "-c:v mpeg4 -q:v 2 -g 8 -sc_threshold 1000000000");
    g_assert_true(g_file_get_contents("film.mp4", &data, &size, NULL));
    memset(data + size * 2 / 5, 0, 600);
    put_file("film.mp4", data, (gssize)size);

    g_autoptr(VsVideoReader) reader = vs_video_reader_new(open_video("film.mp4"), NULL);

    for (guint i = 0; i < COUNT; i++) {
        g_autoptr(VsImage) frame = vs_video_read(reader, i, NULL), wanted = moving_tissue((int)i);

        lost += frame == NULL;
        g_assert_true(frame ? mean_difference(frame, wanted, NULL) < LOSS : i / 8 == 1);
    }
    g_assert_cmpuint(lost, >=, 4);
}

static void assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(vs_video_index(path, NULL, NULL, &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
    assert_holds(error->message, path);
    assert_holds(error->message, cause);
}

static void test_refused(void)
{
    shoot("tableless.mp4", moving_tissue, COUNT, "-c:v mpeg4");
    cut_in_half("tableless.mp4");
    assert_refused("tableless.mp4", "cut short");
    put_file("empty.mp4", "", 0);
    assert_refused("empty.mp4", "empty");
    put_file("page.mp4", "<html>Not found</html>", -1);
    assert_refused("page.mp4", "no video");
    g_assert_no_errno(mkfifo("pipe.mp4", 0600));
    assert_refused("pipe.mp4", "not a file");
    ffmpeg("-f lavfi -i sine=d=0.1 sound.mp4");
    assert_refused("sound.mp4", "holds no video");
}

/* Both name a sound video beside them, which would be read if lists were followed at all. */
static void test_playlists(void)
{
    shoot("part.ts", moving_tissue, 4, "-c:v mpeg2video");
    put_file("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\npart.ts\n#EXT-X-ENDLIST\n",
             -1);
    put_file("list.mp4", "ffconcat version 1.0\nfile part.ts\n", -1);
    assert_refused("list.m3u8", "playlist");
    assert_refused("list.mp4", "playlist");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/decoding/formats", test_formats);
    add_test("/decoding/trimmed", test_trimmed);
    add_test("/decoding/colors", test_colors);
    add_test("/decoding/rotation", test_rotation);
    add_test("/decoding/pixel-aspect", test_pixel_aspect);
    add_test("/decoding/interlaced", test_interlaced);
    add_test("/decoding/varying-rate", test_varying_rate);
    add_test("/decoding/cut-short", test_cut_short);
    add_test("/decoding/damage-within", test_damage_within);
    add_test("/decoding/refused", test_refused);
    add_test("/decoding/playlists", test_playlists);
    return g_test_run();
}
