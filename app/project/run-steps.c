#include "app/project/run-steps.h"

#include "app/project/staging.h"
#include "engine/base/file.h"

#define PREFIX "step-"

char *vs_step_path(const char *folder, int step, const char *suffix)
{
    return g_strdup_printf("%s/" PREFIX "%010d%s", folder, step, suffix);
}

GArray *vs_steps_in(const char *folder, const char *suffix)
{
    g_auto(GStrv) names = vs_folder_names(folder);
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(int));

    for (char **name = names; *name; name++) {
        if (!g_str_has_prefix(*name, PREFIX))
            continue;

        int step = (int)g_ascii_strtoull(*name + strlen(PREFIX), NULL, 10);
        g_autofree char *path = vs_step_path("", step, suffix);
        if (step > 0 && g_str_equal(path + 1, *name))
            g_array_append_val(steps, step);
    }
    return steps;
}

char *vs_steps_text(const GArray *steps)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < steps->len; i++)
        g_string_append_printf(text, "%s%d", i > 0 ? ", " : "", g_array_index(steps, int, i));
    return g_string_free(text, FALSE);
}

void vs_remove_temporaries(const char *folder)
{
    g_auto(GStrv) names = vs_folder_names(folder);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_pattern_match_simple(".verisim-*", *name))
            vs_file_remove(path, NULL);
    }
}
