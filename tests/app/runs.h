/* What the tests of the runs in study/ share. */
#pragma once

#include "tests/app/driver.h"

#define MODEL(run) fingerprint("study/runs/" run "/model.safetensors")
/* For the runs whose shares and scores no test looks at. */
#define UNWATCHED "--set", "probe_percent=0", "--set", "track_every=0"
/* A run that goes on until it is stopped. */
#define ENDLESS TINY_SETTINGS, UNWATCHED, "--steps", "1000000", "--set", "checkpoint_every=1000000"
#define STEER(run, ...) step_of(SUCCEED("steer", "study", "--run", run, __VA_ARGS__))

int step_of(JsonObject *answer);
const char *checkpoint_of(const char *run, int step);
/* Both folders' curves have `steps` steps, with the same losses. */
void assert_same_curves(const char *first, const char *second, int steps);
/* Starts an endless run, and waits for its first step. */
GSubprocess *start_endless(const char *run);
/* The changes of a run as "STEP KEY=VALUE;" each. */
const char *changes_of(const char *run);
/* Runs another program, which must succeed. */
void run_program(const char *const *words);
/* For start_verisim(), so that a test that fails leaves no endless run behind. */
void die_with_parent(gpointer data);
