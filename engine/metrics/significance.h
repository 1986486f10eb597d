/* Tests and correlations that assume no distribution. */
#pragma once

#include <glib.h>

/* Up to so many units, a test goes through all signs. Above, it draws that many times. */
enum { VS_EXACT_UNITS = 16, VS_SIGN_DRAWS = 1 << VS_EXACT_UNITS };

/* The two-sided p of the paired permutation test: how often the sum of `differences` lies as far
 * from 0 when each, which is an independent unit's, gets a random sign. NAN for fewer than two. */
double vs_sign_flip_test(const double *differences, guint units, guint64 seed);

/* Spearman's, with ties sharing their ranks. NAN if either side is constant. No value is NAN. */
double vs_rank_correlation(const double *a, const double *b, guint count);
