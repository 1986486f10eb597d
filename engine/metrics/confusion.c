#include "engine/metrics/confusion.h"

#include <math.h>

static gsize cell_count(int classes)
{
    return (gsize)classes * (gsize)classes;
}

VsConfusion *vs_confusion_new(int classes)
{
    VsConfusion *confusion =
        g_malloc0(sizeof(VsConfusion) + (cell_count(classes) * sizeof(guint64)));

    confusion->classes = classes;
    return confusion;
}

void vs_confusion_free(VsConfusion *confusion)
{
    g_free(confusion);
}

void vs_confusion_count(VsConfusion *confusion, const VsMask *truth, const VsMask *predicted)
{
    const guint32 classes = (guint32)confusion->classes;

    g_assert(truth->width == predicted->width && truth->height == predicted->height);
    for (gsize i = 0; i < (gsize)truth->width * (gsize)truth->height; i++) {
        g_assert(predicted->values[i] < classes);
        if (truth->values[i] < classes)
            confusion->counts[(truth->values[i] * classes) + predicted->values[i]]++;
    }
}

void vs_confusion_add(VsConfusion *sum, const VsConfusion *part)
{
    g_assert(sum->classes == part->classes);
    for (gsize i = 0; i < cell_count(sum->classes); i++)
        sum->counts[i] += part->counts[i];
}

guint64 vs_confusion_at(const VsConfusion *confusion, int truth, int predicted)
{
    return confusion->counts[(truth * confusion->classes) + predicted];
}

guint64 vs_confusion_pixels(const VsConfusion *confusion, int class)
{
    guint64 sum = 0;

    for (int predicted = 0; predicted < confusion->classes; predicted++)
        sum += vs_confusion_at(confusion, class, predicted);
    return sum;
}

static guint64 predicted_pixels(const VsConfusion *confusion, int class)
{
    guint64 sum = 0;

    for (int truth = 0; truth < confusion->classes; truth++)
        sum += vs_confusion_at(confusion, truth, class);
    return sum;
}

static double share(guint64 part, guint64 whole)
{
    return whole > 0 ? (double)part / (double)whole : (double)NAN;
}

double vs_confusion_recall(const VsConfusion *confusion, int class)
{
    return share(vs_confusion_at(confusion, class, class), vs_confusion_pixels(confusion, class));
}

double vs_confusion_iou(const VsConfusion *confusion, int class)
{
    const guint64 both = vs_confusion_at(confusion, class, class);
    const guint64 truly = vs_confusion_pixels(confusion, class);

    return share(both, truly > 0 ? truly + predicted_pixels(confusion, class) - both : 0);
}

double vs_confusion_dice(const VsConfusion *confusion, int class)
{
    return share(2 * vs_confusion_at(confusion, class, class),
                 vs_confusion_pixels(confusion, class) + predicted_pixels(confusion, class));
}

double vs_confusion_pixel_accuracy(const VsConfusion *confusion)
{
    guint64 right = 0;
    guint64 all = 0;

    for (int class = 0; class < confusion->classes; class++) {
        right += vs_confusion_at(confusion, class, class);
        all += vs_confusion_pixels(confusion, class);
    }
    return share(right, all);
}

static double mean_over_classes(const VsConfusion *confusion,
                                double (*score)(const VsConfusion *, int))
{
    double sum = 0;
    int present = 0;

    for (int class = 0; class < confusion->classes; class++) {
        const double value = score(confusion, class);

        if (!isnan(value)) {
            sum += value;
            present++;
        }
    }
    return present > 0 ? sum / present : (double)NAN;
}

double vs_confusion_class_accuracy(const VsConfusion *confusion)
{
    return mean_over_classes(confusion, vs_confusion_recall);
}

double vs_confusion_mean_iou(const VsConfusion *confusion)
{
    return mean_over_classes(confusion, vs_confusion_iou);
}
