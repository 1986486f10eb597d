#include "app/project/thinning.h"

guint vs_most_crowded_step(const int *steps, guint count, int spared)
{
    guint found = 0;
    int smallest = G_MAXINT;

    for (guint i = 1; i + 1 < count; i++) {
        const int gap = steps[i + 1] - steps[i - 1];

        if (steps[i] != spared && gap < smallest) {
            smallest = gap;
            found = i;
        }
    }
    return found;
}
