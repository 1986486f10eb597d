/* Decides when to measure the terms, so that it takes no more than a set share of a run's time. */
#pragma once

#include <glib.h>

/* It starts as zeros, which counts as a change before the first step. */
typedef struct {
    double credit;       /* seconds that have been earned and not spent; below 0 after a loan */
    double cost;         /* of the latest probe, or 0 */
    double step_seconds; /* a running mean */
    int steps_since_change;
    gboolean is_up_to_date; /* there has been a probe since then */
} VsProbeBudget;

/* Counts a step that took `seconds`, and says whether a probe should follow it. */
gboolean vs_probe_budget_step(VsProbeBudget *budget, double percent, double seconds,
                              int steps_left);
void vs_probe_budget_spend(VsProbeBudget *budget, double seconds);
/* A weight has changed, so the next probe may borrow from the steps to come. */
void vs_probe_budget_note_change(VsProbeBudget *budget);
