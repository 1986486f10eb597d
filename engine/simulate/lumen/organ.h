/* The organs that are built in. Their worlds are in millimetres, with LPS axes. */
#pragma once

#include "engine/simulate/lumen/mesh.h"

typedef enum { VS_ORGAN_UNKNOWN, VS_ORGAN_AIRWAY, VS_ORGAN_COLON } VsOrgan;

/* A trachea and its bronchi, with cartilage rings and a flat, grooved back wall. */
VsMesh *vs_airway_grow(guint64 seed);
/* Half a metre of a winding colon, with haustral folds and a few polyps. */
VsMesh *vs_colon_grow(guint64 seed);
