/* Small files for tests, from samples/ (see make_samples.py) or made on the spot. All texts that
 * these return last until the test ends. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/mask-file.h"
#include "tests/support/support.h"

enum { SAMPLE_WIDTH = 24, SAMPLE_HEIGHT = 16 };

/* The class of a pixel in the sample masks: 0 to 5, in squares of 8. */
guint32 sample_label(int x, int y);
const char *sample_path(const char *name);

/* A path under `folder`, whose own folder is made. */
const char *place(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);
GBytes *bytes_of(const char *path);
void put_bytes(const char *path, const void *data, gsize size);
void put_text(const char *path, const char *text);
void put_sample(const char *path, const char *name);
guint count_entries(const char *folder);

/* Asserts that `error` is bad input, and that its message has both texts. Clears it. */
void assert_refusal(GError **error, const char *path, const char *cause);
/* By how many levels two pictures of one size differ at most. */
int largest_difference(const VsImage *first, const VsImage *second);

/* Gives `read` a file that is `original` cut short, which it must refuse, and `rounds` with random
 * bytes changed, which it may also accept. */
void try_damaged(const char *original, int rounds, gboolean (*read)(const char *, GError **));

/* Until the test ends, the file layer can write `room` more bytes and then finds the disk full. */
void limit_disk(gsize room);
