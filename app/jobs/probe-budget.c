#include "app/jobs/probe-budget.h"

/* What a probe is taken to cost, in steps, until one has been timed. */
enum { FIRST_GUESS = 12 };
/* A slider that is being dragged has not settled before this many steps. */
enum { SETTLING_STEPS = 20 };
/* In probes. A run that is stopped early may have overspent by this much. */
enum { LARGEST_DEBT = 3 };
/* The first steps are slow, and must soon be forgotten. */
#define NEWEST_STEP_WEIGHT 0.25

gboolean vs_probe_budget_step(VsProbeBudget *budget, double percent, double seconds, int steps_left)
{
    if (percent <= 0 || percent >= 100)
        return percent > 0;

    const double rate = percent / (100 - percent);

    budget->credit += rate * seconds;
    budget->step_seconds += NEWEST_STEP_WEIGHT * (seconds - budget->step_seconds);
    if (++budget->steps_since_change < SETTLING_STEPS && !budget->is_up_to_date)
        return FALSE;

    const double cost = budget->cost > 0 ? budget->cost : FIRST_GUESS * budget->step_seconds;
    const double left = budget->credit - cost;
    const double left_at_end = left + (rate * budget->step_seconds * steps_left);

    if (!budget->is_up_to_date)
        return left >= -LARGEST_DEBT * cost && left_at_end >= 0;
    /* Enough is held back for the last step. */
    return left >= 0 && (steps_left == 0 || left_at_end >= cost);
}

void vs_probe_budget_spend(VsProbeBudget *budget, double seconds)
{
    budget->credit -= seconds;
    budget->cost = seconds;
    budget->is_up_to_date = TRUE;
}

void vs_probe_budget_note_change(VsProbeBudget *budget)
{
    budget->steps_since_change = 0;
    budget->is_up_to_date = FALSE;
}
