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
    VsDomainKind domain;
    GPtrArray *frames; /* VsFrame of that snapshot */
    VsBasis *basis;    /* or NULL */
    VsScores *scores;  /* or NULL */
    VsReading reading;
    gboolean in_sequence; /* although they have scores */
} VsFilm;

/* Stays with the frame that the user has gone to, if that is still among them. */
void vs_filmstrip_show(VsFilmstrip *self, VsFilm film);
/* Makes the next vs_filmstrip_show() that changes the order select the first frame. */
void vs_filmstrip_rewind(VsFilmstrip *self);
/* Counts the selected frame as one that the user has gone to. */
void vs_filmstrip_stay(VsFilmstrip *self);
/* Until the next snapshot, the frame's badge says this of its mask, and shows no score. */
void vs_filmstrip_mark(VsFilmstrip *self, const VsFrame *frame, VsAuthorship authorship);
gboolean vs_filmstrip_is_marked(VsFilmstrip *self, const VsFrame *frame);
/* By so many frames, as far as there are some. */
void vs_filmstrip_step(VsFilmstrip *self, int frames);
/* Goes on, and round, to a frame without a mask or with only a proposal, if there is another. */
gboolean vs_filmstrip_seek_unlabelled(VsFilmstrip *self);
void vs_filmstrip_focus(VsFilmstrip *self);
/* Of VsFrameItem. */
GtkSingleSelection *vs_filmstrip_get_frames(VsFilmstrip *self);
