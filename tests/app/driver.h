/* Drives the real `verisim`, in a new working folder for every test. Whatever these functions
 * return lasts until the test ends. */
#pragma once

#include "app/project/document.h"
#include "engine/base/image.h"

#include <gio/gio.h>

#define TINY_SETTINGS                                                                              \
    "--size", "32x32", "--set", "generator_width=4", "--set", "generator_blocks=4", "--set",       \
        "discriminator_width=4", "--set", "nce_width=16"
/* The same for a VsTrainRequest. */
#define TINY                                                                                       \
    "size=32x32", "generator_width=4", "generator_blocks=4", "discriminator_width=4", "nce_width=16"
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Registers a test that starts in an empty working folder. */
void add_test(const char *name, GTestFunc test);

typedef struct {
    int status; /* negative: the signal that killed it */
    const char *out, *err;
} Ending;

/* `set_up`, which may be NULL, runs in the child before `verisim` does. */
GSubprocess *start_verisim(const char *const *words, GSpawnChildSetupFunc set_up);
/* The same through another program, whose words come first. */
GSubprocess *start_under(const char *const *program, const char *const *words,
                         GSpawnChildSetupFunc set_up);
void await_file(GSubprocess *process, const char *path);
Ending wait_for(GSubprocess *process);
#define VERISIM(...) wait_for(start_verisim(WORDS(__VA_ARGS__), NULL))

/* Asserts that the command ended with `status`, and printed one JSON object. */
JsonObject *answer_of(Ending ending, int status);
#define SUCCEED(...) answer_of(VERISIM(__VA_ARGS__, "--json"), 0)
#define TRAIN(run, ...) SUCCEED("train", "study", "--run", run, TINY_SETTINGS, __VA_ARGS__)

/* Asserts the status, and that the message holds each of `phrases`. */
void assert_ending(Ending ending, int status, const char *const *phrases);
#define FAIL(phrases, ...) assert_ending(VERISIM(__VA_ARGS__), 1, phrases)
#define MISUSE(phrase, ...) assert_ending(VERISIM(__VA_ARGS__), 2, WORDS(phrase))

#define assert_holds(text, phrase)                                                                 \
    g_assert_cmpstr(strstr(text, phrase) ? (phrase) : (text), ==, phrase)
#define assert_count(object, key, count) g_assert_cmpint(vs_json_count(object, key), ==, count)
#define assert_text(object, key, text) g_assert_cmpstr(vs_json_text(object, key), ==, text)

enum { STUDY_FRAMES = 3 };

/* Renders plain/ and camera/, with STUDY_FRAMES frames of 67x45 each. */
void make_folders(void);
/* The same, and the project study/ of them. */
void make_study(void);

const char *text_of(const char *format, ...) G_GNUC_PRINTF(1, 2);
gboolean exists(const char *path);
guint count_files(const char *folder);
/* A checksum of a file, or of the names and content of all that is in a folder. */
const char *fingerprint(const char *path);
/* Makes the folders above it. */
void put_file(const char *path, const void *data, gssize size);
void copy_file(const char *from, const char *to);
void cut_in_half(const char *path);
void put_black_picture(const char *path, int width, int height);
const VsImage *picture_at(const char *path);
JsonObject *json_at(const char *path);
GPtrArray *objects_of(JsonObject *object, const char *key);
/* The element of the array `key` whose `member` ends with `ending`. It must be there. */
JsonObject *find_entry(JsonObject *object, const char *key, const char *member, const char *ending);
