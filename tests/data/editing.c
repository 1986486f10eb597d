#include "tests/data/editing.h"

#include "app/project/class-balance.h"

gboolean try_editing(VsProject *project, VsEdit *change, GError **error)
{
    g_autoptr(GPtrArray) edits = vs_edits_new(change);

    return vs_project_change(project, &(VsProjectChange){.edits = edits}, error);
}

void edit(VsProject *project, VsEdit *change)
{
    g_autoptr(GError) error = NULL;

    try_editing(project, change, &error);
    g_assert_no_error(error);
}

gboolean try_classes(VsProject *project, const char *text, GError **error)
{
    const char *path = place(vs_test_folder(), "classes.csv");

    put_text(path, text);
    return try_editing(project, vs_edit_classes_from(path), error);
}

void edit_classes(VsProject *project, const char *text)
{
    g_autoptr(GError) error = NULL;

    try_classes(project, text, &error);
    g_assert_no_error(error);
}

void put_frame(const char *path, int number)
{
    g_autoptr(VsImage) image = vs_image_new(SAMPLE_WIDTH, SAMPLE_HEIGHT, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    for (gsize i = 0; i < (gsize)SAMPLE_WIDTH * SAMPLE_HEIGHT; i++)
        memcpy(image->pixels + 3 * i, (guint8[]){100 + i / 3, 50, 40}, 3);
    image->pixels[0] = (guint8)number;
    image->pixels[1] = (guint8)(number >> 8);
    g_assert_true(vs_file_make_folder(folder, NULL) && vs_image_write(image, path, NULL));
}

void put_frames(const char *folder, const char *names, int first)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);

    for (GStrv name = list; *name; name++)
        put_frame(place(folder, "%s", *name), first++);
}

const char *put_labelled(const char *folder, guint32 left, guint32 middle, guint32 right,
                         const char *names)
{
    g_auto(GStrv) parts = g_strsplit_set(names ? names : "", "=,", -1);
    g_autoptr(GString) json = g_string_new("{\"classes\": [");

    put_frame(place(folder, "images/a.png"), (int)(g_str_hash(strrchr(folder, '/')) % 65536));
    put_stripes(place(folder, "masks/a.png"), left, middle, right);
    for (GStrv part = parts; *part; part += 2)
        g_string_append_printf(json, "%s{\"value\": %s, \"name\": \"%s\"}", part > parts ? "," : "",
                               part[0], part[1]);
    if (names)
        put_text(place(folder, "classes.json"), g_string_append(json, "]}")->str);
    return folder;
}

const char *list_matches(VsProject *project)
{
    const GPtrArray *matches = look_at(project)->matches;
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < matches->len; i++) {
        const VsClassMatch *match = matches->pdata[i];
        g_autofree char *synthetic = vs_match_names(match, VS_SYNTHETIC);
        g_autofree char *real = vs_match_names(match, VS_REAL);

        if (match->reason)
            g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", synthetic, real);
    }

    char *joined = g_string_free_and_steal(text);

    g_test_queue_free(joined);
    return joined;
}

gboolean has_note(VsProject *project, const char *part)
{
    const GPtrArray *notes = look_at(project)->notes;

    for (guint i = 0; i < notes->len; i++)
        if (strstr(notes->pdata[i], part))
            return TRUE;
    return FALSE;
}
