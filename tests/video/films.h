/* Videos for tests, which the `ffmpeg` program writes and reads. */
#pragma once

#include "tests/app/driver.h"

enum { FILM_WIDTH = 192, FILM_HEIGHT = 108, FILM_RATE = 10 };

/* Runs it with arguments as a shell would split them, and returns its standard output. */
const char *ffmpeg(const char *format, ...) G_GNUC_PRINTF(1, 2);

gboolean file_holds(const char *path, const char *text);

/* Something like tissue, with vessels and glints. Each `moment` is another view of it. */
VsImage *tissue(VsSize size, int moment);
/* The same with a hue that varies, as a camera sees it and a plain render lacks. */
VsImage *filmed_tissue(VsSize size, int moment);
/* Writes a fixed line of letters, 7 dots high, and returns where. */
VsBox write_letters(VsImage *image, int x, int y, int dot, guint32 color);
void fill(VsImage *image, VsBox box, guint32 color);

/* Makes frame `number` of a film. */
typedef VsImage *(*Scene)(int number);
VsImage *moving_tissue(int number);
/* Encodes `count` frames at FILM_RATE, with ffmpeg's `options`. Makes the folders above `path`. */
void shoot(const char *path, Scene scene, int count, const char *options);

/* In levels, over `box` or else all of two pictures of one size. */
double mean_difference(const VsImage *first, const VsImage *second, const VsBox *box);
/* The names in a folder, with spaces between. */
const char *names_in(const char *folder);
/* Trains a tiny model, and returns its run's folder. */
const char *tiny_model(void);
/* For start_verisim(): as good as a full disk. */
void allow_only_tiny_files(gpointer data);
