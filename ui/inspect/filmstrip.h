/* The frames to inspect, in a row: worst first and with their scores, once they have some.
 *
 *   "moved"   void (VsFilmstrip *)   another frame is selected, or it has other neighbours */
#pragma once

#include <adwaita.h>

#include "app/distortion/scores.h"
#include "ui/model/frame-list.h"

#define VS_TYPE_FILMSTRIP (vs_filmstrip_get_type())
G_DECLARE_FINAL_TYPE(VsFilmstrip, vs_filmstrip, VS, FILMSTRIP, AdwBin)

typedef struct {
    VsProject *project;
    VsProjectSnapshot *snapshot;
    GPtrArray *frames; /* synthetic VsFrame of that snapshot */
    VsScores *scores;  /* or NULL */
    VsReading reading;
} VsFilm;

/* Stays with the frame that the user has gone to, if that is still among them. */
void vs_filmstrip_show(VsFilmstrip *self, VsFilm film);
/* Makes the next vs_filmstrip_show() that changes the order select the first frame. */
void vs_filmstrip_rewind(VsFilmstrip *self);
/* By so many frames, as far as there are some. */
void vs_filmstrip_step(VsFilmstrip *self, int frames);
void vs_filmstrip_focus(VsFilmstrip *self);
/* Of VsFrameItem. */
GtkSingleSelection *vs_filmstrip_get_frames(VsFilmstrip *self);
