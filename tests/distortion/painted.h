/* A project whose faults are painted in, for the judge of painted-judge.c. That judge reads a
 * translation's red as the features' level, its green as the structure's, and its blue as the class
 * that a red pixel looks like. Its maps are half the frame's size, and a score is their maximum.
 *
 * Every frame is liver on the left and gallbladder on the right, above a strip of tool:
 *
 *   a_1   sound
 *   a_2   a gallbladder that looks like liver, at 0.8, in VS_PAINTED_BOX
 *   a_3   the same at 0.4, and a liver whose structure changed, at 0.6
 *   b_1   of the test split: a patch at 1.0 across both organs that looks like a tool, and a speck
 */
#pragma once

#include "app/distortion/distortion-job.h"

enum { VS_PAINTED_WIDTH = 96, VS_PAINTED_HEIGHT = 64, VS_PAINTED_FRAMES = 4 };
enum { VS_LIVER = 1, VS_GALLBLADDER = 4, VS_TOOL = 9 };
#define VS_PAINTED_BOX ((VsBox){60, 20, 24, 16})

extern int vs_judged_frames;
extern gboolean vs_judge_lacks_features;

/* Makes renders/, painted/ and the project study/ in `folder`, with the run "painted". Paths last
 * until the test ends. */
const char *vs_painted_project(const char *folder);
/* Replaces a frame's translation with one that is sound but for `box`. */
void vs_paint(const char *folder, const char *frame, VsBox box, guint32 color);
/* Runs the job on the run "painted". It lasts until the test ends. */
VsJob *vs_painted_score(const char *project, VsDistortionRequest request);
