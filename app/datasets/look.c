#include "app/datasets/look.h"

#include "app/datasets/classes.h"
#include "app/datasets/names.h"
#include "app/datasets/pairing.h"
#include "app/datasets/parallel.h"
#include "app/datasets/paths.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

enum { SAMPLES = 7, SAMPLES_IF_EMPTY = 100, FEW_VALUES = 16, MOST_VALUES = 100 };
/* Fewer than one pixel in so many breaks the slope of a smooth picture. */
enum { SMOOTH = 10 };

/* Pictures of one folder with names of one make. */
typedef struct {
    GPtrArray *pictures;
    guint folder; /* the index of the first series in its folder */
    VsPictureLook look;
    gboolean suspect;
    guint paired;
} Series;

static VsPictureLook look_at_shades(const VsMask *mask, VsMaskKind kind, guint32 highest)
{
    gsize area = (gsize)mask->width * mask->height, bends = 0;

    if (kind != VS_MASK_GREY)
        return VS_LOOKS_PHOTO;
    if (highest > 255)
        return VS_LOOKS_DEPTH;

    gsize lit = 0;

    for (gsize i = 2; i < area; i++) {
        const guint32 *value = mask->values + i;

        lit += *value > 0;
        bends += ABS((int)(value[0] + value[-2] - 2 * value[-1])) > 1;
    }
    return bends < lit / SMOOTH ? VS_LOOKS_SMOOTH : VS_LOOKS_PHOTO;
}

static VsPictureLook look_at(const char *path)
{
    VsMaskFormat format;
    g_autoptr(VsMask) mask = vs_mask_read(path, &format, NULL);

    if (!mask) {
        g_autoptr(VsImage) image = vs_image_read_reduced(path, 64, NULL);

        return image ? VS_LOOKS_PHOTO : VS_LOOKS_EMPTY;
    }

    g_autoptr(GArray) tallies = vs_mask_tally(mask, &format, NULL);
    gsize area = (gsize)mask->width * mask->height, edges = 0;
    guint count = tallies ? tallies->len : G_MAXUINT;
    guint32 highest = 0;

    for (gsize i = 1; i < area; i++) {
        edges += mask->values[i] != mask->values[i - 1];
        highest = MAX(highest, mask->values[i]);
    }
    if (count == 1)
        return VS_LOOKS_EMPTY;
    if (count > FEW_VALUES && (count > MOST_VALUES || edges >= area / 12))
        return look_at_shades(mask, format.kind, highest);
    if (format.kind == VS_MASK_COLOR)
        return VS_LOOKS_COLORS;
    return count == 2 ? VS_LOOKS_BINARY : VS_LOOKS_LEVELS;
}

VsPictureLook vs_pictures_look(const GPtrArray *paths)
{
    guint count = MIN(paths->len, SAMPLES), photos = 0, others = 0;
    VsPictureLook look = VS_LOOKS_EMPTY;

    for (guint i = 0; i < count && photos < others + 2; i++) {
        VsPictureLook own = look_at(paths->pdata[(guint64)(2 * i + 1) * paths->len / count / 2]);

        photos += own == VS_LOOKS_PHOTO;
        others += own != VS_LOOKS_PHOTO && own != VS_LOOKS_EMPTY;
        look = own == VS_LOOKS_PHOTO ? look : MAX(look, own);
    }
    /* A rare class leaves most of its masks empty. */
    count = photos + others == 0 && paths->len > SAMPLES ? MIN(paths->len, SAMPLES_IF_EMPTY) : 0;
    for (guint i = 0; i < count && look == VS_LOOKS_EMPTY; i++)
        look = look_at(paths->pdata[(guint64)i * paths->len / count]);
    return photos > 0 && photos >= others ? VS_LOOKS_PHOTO : look;
}

static void clear_series(gpointer series)
{
    g_ptr_array_unref(((Series *)series)->pictures);
}

/* The words of a name that could mark a series. Single letters inside a name are those of a hash.
 */
static GPtrArray *marks_of(const VsPicture *picture)
{
    g_auto(GStrv) words = vs_name_words(vs_path_name(picture->path));
    GPtrArray *marks = g_ptr_array_new_with_free_func(g_free);

    for (int i = 0; words[i]; i++)
        if (!g_ascii_isdigit(*words[i]) &&
            (i == 0 || !words[i + 1] || !words[i + 2] || strlen(words[i]) > 2))
            g_ptr_array_add(marks, g_strdup(words[i]));
    return marks;
}

static void add_series(GArray *all, const GPtrArray *pictures)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) marks = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint folder = all->len;

    for (guint i = 0; i < pictures->len; i++) {
        GPtrArray *own = marks_of(pictures->pdata[i]);

        g_ptr_array_add(marks, own);
        for (guint j = 0; j < own->len; j++)
            g_hash_table_insert(
                counts, own->pdata[j],
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, own->pdata[j])) + 1));
    }
    for (guint i = 0; i < pictures->len; i++) {
        const GPtrArray *own = marks->pdata[i];
        g_autoptr(GString) key = g_string_new(NULL);

        for (guint j = 0; j < own->len; j++) {
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, own->pdata[j]));

            if (count >= pictures->len / (count < 4 ? 8 : 64))
                g_string_append_c(g_string_append(key, own->pdata[j]), ' ');
        }
        if (!g_hash_table_contains(places, key->str)) {
            g_hash_table_insert(places, g_strdup(key->str), GUINT_TO_POINTER(all->len));
            g_array_append_vals(all, (&(Series){.pictures = g_ptr_array_new(), .folder = folder}),
                                1);
        }

        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key->str));

        g_ptr_array_add(g_array_index(all, Series, place).pictures, pictures->pdata[i]);
    }
}

static GArray *find_series(const VsSurvey *survey)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Series));
    g_autoptr(GPtrArray) folder = g_ptr_array_new();

    g_array_set_clear_func(all, clear_series);
    for (guint i = 0; i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];

        if (picture->role != VS_ROLE_FRAME || picture->sure)
            continue;
        if (folder->len &&
            !vs_paths_share_folder(((VsPicture *)folder->pdata[0])->path, picture->path)) {
            add_series(all, folder);
            g_ptr_array_set_size(folder, 0);
        }
        g_ptr_array_add(folder, picture);
    }
    add_series(all, folder);
    return all;
}

static void look_at_series(guint index, gpointer all)
{
    Series *series = &g_array_index((GArray *)all, Series, index);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();

    for (guint i = 0; i < series->pictures->len; i++)
        g_ptr_array_add(paths, ((VsPicture *)series->pictures->pdata[i])->path);
    series->look = vs_pictures_look(paths);
}

/* A plain render looks like a mask in colour, so each is judged against the others: against those
 * of its own folder, where that is named for frames. Returns whether there is any suspect. */
static gboolean find_suspects(GArray *all)
{
    g_autoptr(GArray) tops = g_array_new(FALSE, TRUE, sizeof(VsPictureLook));
    VsPictureLook top = VS_LOOKS_EMPTY;
    gboolean any = FALSE;

    g_array_set_size(tops, all->len);
    for (guint i = 0; i < all->len; i++) {
        const Series *series = &g_array_index(all, Series, i);
        VsPictureLook *in_folder = &g_array_index(tops, VsPictureLook, series->folder);

        *in_folder = MAX(*in_folder, series->look);
        top = MAX(top, series->look);
    }
    for (guint i = 0; i < all->len; i++) {
        Series *series = &g_array_index(all, Series, i);
        gboolean in_frames = ((VsPicture *)series->pictures->pdata[0])->in_frames;
        VsPictureLook rival = in_frames ? g_array_index(tops, VsPictureLook, series->folder) : top;

        series->suspect = rival >= VS_LOOKS_DEPTH && series->look < rival;
        any |= series->suspect && series->look != VS_LOOKS_EMPTY;
    }
    return any;
}

static void count_pairs(const VsSurvey *survey, GArray *all)
{
    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();

    for (guint i = 0; i < all->len; i++) {
        Series *series = &g_array_index(all, Series, i);

        for (guint j = 0; series->suspect && j < series->pictures->len; j++)
            g_hash_table_insert(homes, ((VsPicture *)series->pictures->pdata[j])->path, series);
    }
    for (guint i = 0; i < survey->pictures->len; i++) {
        const VsPicture *picture = survey->pictures->pdata[i];

        if (picture->role == VS_ROLE_FRAME)
            g_ptr_array_add(g_hash_table_contains(homes, picture->path) ? suspects : frames,
                            picture->path);
    }

    g_autoptr(GArray) pairs = vs_pair(frames, suspects, NULL);

    for (guint i = 0; i < pairs->len; i++) {
        const char *path = suspects->pdata[g_array_index(pairs, VsPair, i).partner];

        ((Series *)g_hash_table_lookup(homes, path))->paired++;
    }
}

/* Suspects are convicted folder by folder: if most of them have a frame, or if the folder holds
 * nothing but patches of grey, which no camera gives. */
static void convict(VsSurvey *survey, Series *first, const Series *end)
{
    guint suspects = 0, paired = 0;
    VsPictureLook top = VS_LOOKS_EMPTY;

    for (const Series *series = first; series < end; series++) {
        suspects += series->suspect ? series->pictures->len : 0;
        paired += series->paired;
        top = MAX(top, series->look);
    }

    gboolean all_grey = top == VS_LOOKS_BINARY || top == VS_LOOKS_LEVELS;

    for (const Series *series = first; series < end; series++) {
        gboolean is_depth = series->look == VS_LOOKS_DEPTH || series->look == VS_LOOKS_SMOOTH;

        if (!series->suspect || !(all_grey || (series->paired && paired * 2 >= suspects)))
            continue;
        for (guint i = 0; i < series->pictures->len; i++)
            ((VsPicture *)series->pictures->pdata[i])->role =
                is_depth ? VS_ROLE_DEPTH : VS_ROLE_MASK;
        vs_survey_note(survey, "%s",
                       is_depth ? _("Some pictures are taken for depth maps by their look")
                                : _("Some pictures are taken for masks by their look"));
    }
}

gboolean vs_look_for_masks(VsSurvey *survey, GError **error)
{
    g_autoptr(GArray) all = find_series(survey);

    if (all->len < 2)
        return TRUE;
    if (!vs_parallel_for(all->len, look_at_series, all, &survey->quiet, error))
        return FALSE;
    if (!find_suspects(all))
        return TRUE;
    count_pairs(survey, all);

    Series *series = (Series *)all->data;

    for (guint first = 0, end = 0; first < all->len; first = end) {
        while (end < all->len && series[end].folder == first)
            end++;
        convict(survey, series + first, series + end);
    }
    return TRUE;
}
