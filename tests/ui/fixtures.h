/* Small projects and runs for the window's tests. Paths last until the test ends. */
#pragma once

#include "tests/support/support.h"
#include "tests/ui/driver.h"
#include "tests/ui/harness.h"

enum { VS_FIXTURE_FRAMES = 6, VS_FIXTURE_WIDTH = 96, VS_FIXTURE_HEIGHT = 64 };

/* "name=value", ..., NULL: a model that takes a step in milliseconds. */
extern const char *const vs_tiny_settings[];

const char *vs_fixture_path(const char *folder, const char *relative);
/* Simulated frames with masks, in `folder`/`name`. */
const char *vs_fixture_frames(const char *folder, const char *name, VsDomainKind domain);
/* `folder`/study, of `folder`/renders and `folder`/surgery, which are made unless they are there.
 */
const char *vs_fixture_project(const char *folder);
/* Trains a tiny run to its end, outside the window. */
void vs_fixture_run(const char *project, const char *name, int steps);
/* The same with local-global, for two steps. */
void vs_fixture_virtual_run(const char *project, const char *name, const char *clean);
void vs_fixture_write(const char *path, const char *text);
/* The pictures in a folder, in order of name. */
const char *vs_fixture_picture(const char *folder, guint index);
/* A member of the object in a JSON file, as JSON. */
const char *vs_fixture_json(const char *path, const char *member);

/* Starts a tiny run through the New Run dialog. */
void vs_fixture_start_run(const char *name, const char *steps);
/* The same in that dialog as it stands. */
void vs_fixture_confirm_run(const char *name, const char *steps);
/* How far the window has seen the selected run go. */
int vs_fixture_steps_seen(void);
