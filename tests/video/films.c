#include "tests/video/films.h"

#include "app/project/staging.h"

#include <math.h>
#include <sys/resource.h>

const char *ffmpeg(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *program = g_shell_quote(g_getenv("FFMPEG"));
    const char *line = text_of("%s -v error -nostdin -y %s", program, words);
    g_autofree char *err = NULL;
    char *out = NULL;
    int status = 0;

    if (!g_spawn_command_line_sync(line, &out, &err, &status, NULL) || status != 0)
        g_error("%s failed: %s", line, err);
    g_test_queue_free(out);
    return out;
}

void fill(VsImage *image, VsBox box, guint32 color)
{
    for (gsize y = box.y; y < (gsize)box.y + box.height; y++)
        for (int x = box.x * 3; x < (box.x + box.width) * 3; x++)
            image->pixels[y * image->width * 3 + x] = color >> (16 - x % 3 * 8) & 255;
}

VsImage *tissue(VsSize size, int moment)
{
    VsImage *image = vs_image_new(size.width, size.height, NULL);
    g_autoptr(GRand) dice = g_rand_new_with_seed(moment);
    double shift = g_rand_double(dice) * 1000, turn = g_rand_double(dice) * G_PI;
    guint8 *pixel = image->pixels;

    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++, pixel += 3) {
            double u = x * cos(turn) + y * sin(turn) + shift, v = y * cos(turn) - x * sin(turn);
            double light = 0.7 + 0.3 * sin(u / 11) * cos(v / 15 + shift);

            light *= fabs(sin(u / 23 + sin(v / 9))) < 0.06 ? 0.5 : 1;
            pixel[0] = (guint8)(220 * light);
            pixel[1] = (guint8)(110 * light);
            pixel[2] = (guint8)(95 * light);
        }
    }
    for (int i = 0; i < 12; i++) {
        VsBox glint = {g_rand_int_range(dice, 0, size.width - 8),
                       g_rand_int_range(dice, 0, size.height - 8), 2 + i % 5, 2 + i % 6};

        fill(image, glint, 0xffffff);
    }
    return image;
}

VsImage *filmed_tissue(VsSize size, int moment)
{
    VsImage *image = tissue(size, moment);
    guint8 *green = image->pixels + 1;

    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++, green += 3)
            *green = (guint8)(*green * (0.8 + 0.2 * sin(x * 24.0 / size.width + y / 9.0 + moment)));
    return image;
}

VsBox write_letters(VsImage *image, int x, int y, int dot, guint32 color)
{
    static const char *const rows[] = {
        "###  ###    ##  #  #  ##  ###  #  #", " #   #  #  #  # #  # #  #    # #  #",
        " #   #  #  #  # #  # #  #    # #  #", " #   #  #  #  # ####  ##   ##  ####",
        " #   #  #  #  #    # #  #    # #  #", " #   #  #  #  #    # #  #    # #  #",
        "###  ###    ##     #  ##  ###  #  #",
    };

    for (int row = 0; row < 7; row++)
        for (int column = 0; rows[row][column]; column++)
            if (rows[row][column] == '#')
                fill(image, (VsBox){x + column * dot, y + row * dot, dot, dot}, color);
    return (VsBox){x, y, (int)strlen(rows[0]) * dot, 7 * dot};
}

VsImage *moving_tissue(int number)
{
    return tissue((VsSize){FILM_WIDTH, FILM_HEIGHT}, number);
}

void shoot(const char *path, Scene scene, int count, const char *options)
{
    g_autoptr(GByteArray) raw = g_byte_array_new();
    VsSize size = {0};

    for (int i = 0; i < count; i++) {
        g_autoptr(VsImage) frame = scene(i);

        size = (VsSize){frame->width, frame->height};
        g_byte_array_append(raw, frame->pixels, size.width * size.height * 3);
    }
    put_file("film.rgb", raw->data, raw->len);
    put_file(path, "", 0);
    ffmpeg("-f rawvideo -pix_fmt rgb24 -s %dx%d -r %d -i film.rgb %s 'file:%s'", size.width,
           size.height, FILM_RATE, options, path);
}

double mean_difference(const VsImage *first, const VsImage *second, const VsBox *box)
{
    VsBox part = box ? *box : (VsBox){0, 0, first->width, first->height};
    double sum = 0;

    g_assert_cmpint(first->width, ==, second->width);
    g_assert_cmpint(first->height, ==, second->height);
    for (int y = part.y; y < part.y + part.height; y++)
        for (int x = part.x * 3; x < (part.x + part.width) * 3; x++)
            sum += abs(first->pixels[y * first->width * 3 + x] -
                       second->pixels[y * first->width * 3 + x]);
    return sum / (part.width * part.height * 3);
}

const char *names_in(const char *folder)
{
    g_auto(GStrv) names = vs_folder_names(folder);
    char *text = g_strjoinv(" ", names);

    g_test_queue_free(text);
    return text;
}

gboolean file_holds(const char *path, const char *text)
{
    g_autofree char *data = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(path, &data, &size, NULL));
    return memmem(data, size, text, strlen(text)) != NULL;
}

const char *tiny_model(void)
{
    make_study();
    TRAIN("tiny", "--steps", "1");
    return "study/runs/tiny";
}

void allow_only_tiny_files(G_GNUC_UNUSED gpointer data)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, 500});
}
