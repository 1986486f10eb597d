#include "ui/wording.h"

#include <glib/gi18n-lib.h>

#include "app/jobs/job.h"
#include "engine/methods/settings.h"

void vs_append_part(GString *line, const char *format, ...)
{
    if (line->len > 0)
        g_string_append(line, " · ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);
}

const char *vs_domain_title(VsDomainKind domain)
{
    return domain == VS_REAL ? _("Real") : _("Synthetic");
}

const char *vs_split_title(VsSplit split)
{
    static const char *const titles[VS_SPLIT_COUNT] = {N_("Train"), N_("Validation"), N_("Test")};
    return _(titles[split]);
}

const char *vs_frame_state_text(const VsFrame *frame, VsDomainKind domain)
{
    if (frame->left_out)
        return frame->blank ? _("Blank") : _("Left Out");
    return frame->out_of_body && domain == VS_REAL ? _("Out of Body?") : NULL;
}

const char *vs_setting_title(const char *name)
{
    const VsSetting *setting = vs_setting_find(name);
    if (setting)
        return _(setting->title);
    if (g_str_equal(name, "method"))
        return _("Method");
    return g_str_equal(name, "preset") ? _("Preset") : name;
}

char *vs_frame_count_text(guint frames, guint masks)
{
    const char *domain = GETTEXT_PACKAGE;
    if (masks == 0)
        return g_strdup_printf(
            g_dngettext(domain, "%u frame, no mask", "%u frames, no masks", frames), frames);
    if (masks == frames)
        return g_strdup_printf(
            g_dngettext(domain, "%u frame with its mask", "%u frames with masks", frames), frames);
    return g_strdup_printf(
        g_dngettext(domain, "%u frame, %u with a mask", "%u frames, %u with a mask", frames),
        frames, masks);
}

char *vs_preset_text(const char *preset, double paper_seconds)
{
    if (!g_str_equal(preset, "quick"))
        return g_strdup(_("“paper” is the published recipe, at full size and length."));
    if (paper_seconds <= 0)
        return g_strdup(_("“quick” is a preview: a small model, trained briefly. “paper” gives "
                          "the full quality, and takes far longer."));
    g_autofree char *duration = vs_duration_text(paper_seconds);
    return g_strdup_printf(_("“quick” is a preview: a small model, trained briefly. “paper” gives "
                             "the full quality, and would take about %s on this machine."),
                           duration);
}

char *vs_device_text(const VsBackendInfo *backend)
{
    g_autofree char *device = g_ascii_strup(backend->device, -1);
    if (!backend->why_not_cuda)
        return g_strdup_printf(_("GPU, %s"), backend->precision);
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%s, %d thread, %s", "%s, %d threads, %s", backend->threads),
        device, backend->threads, backend->precision);
}

char *vs_machine_text(const VsDoctorReport *machine)
{
    if (!machine)
        return NULL;
    if (machine->gpu_is_owed)
        return g_strdup(machine->cuda_reason);
    if (machine->cuda_reason)
        return g_strdup_printf(_("The CPU computes. CUDA is not used: %s"), machine->cuda_reason);
    return g_strdup_printf(_("The GPU computes: %s"), machine->backend->details);
}

char *vs_path_text(const char *path)
{
    const char *home = g_get_home_dir();
    gsize length = strlen(home);
    if (!g_str_has_prefix(path, home) || path[length] != G_DIR_SEPARATOR)
        return g_filename_display_name(path);
    g_autofree char *short_path = g_strconcat("~", path + length, NULL);
    return g_filename_display_name(short_path);
}
