#include "app/cli/overview.h"

#include "app/cli/content.h"
#include "app/cli/terminal.h"
#include "app/jobs/manifest.h"
#include "app/project/class-balance.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

char *vs_domain_option;

gboolean vs_read_domain(VsDomainKind *domain, GError **error)
{
    *domain = VS_ANY_DOMAIN;
    return !vs_domain_option || vs_domain_parse(vs_domain_option, domain, error);
}

VsJob *vs_run_edits(VsCall *call, GPtrArray *edits, GError **error)
{
    g_autoptr(VsJob) job = vs_add_job_new(call->operands[0], NULL, 0);

    vs_import_job_add_edits(job, edits);
    if (!vs_terminal_run(job, error))
        return NULL;
    vs_put_path(call->json, "project", vs_project_folder(vs_import_job_result(job)->project));
    return g_steal_pointer(&job);
}

const char *vs_domain_heading(VsDomainKind domain)
{
    return domain == VS_REAL ? _("Real") : _("Synthetic");
}

static void describe_match(const VsClassMatch *match, JsonObject *entry)
{
    static const char *const reasons[] = {[VS_MATCH_BY_NAME] = "name",
                                          [VS_MATCH_BY_VALUE] = "value",
                                          [VS_MATCH_KNOWN] = "known",
                                          [VS_MATCH_BY_USER] = "user"};

    json_object_set_string_member(entry, "name", match->name);
    json_object_set_string_member(entry, "by", reasons[match->reason]);
    json_object_set_boolean_member(entry, "unequal", vs_match_is_unequal(match));
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        JsonObject *side = vs_json_add_object(entry, vs_domain_name(domain));
        JsonArray *names = vs_json_add_array(side, "classes");

        for (guint i = 0; i < match->in[domain]->len; i++)
            json_array_add_string_element(names,
                                          ((const VsClass *)match->in[domain]->pdata[i])->name);
        json_object_set_double_member(side, "share", match->share[domain]);
    }
}

static char *share_text(const VsClassMatch *match, VsDomainKind domain)
{
    return match->in[domain]->len ? g_strdup_printf("%.1f%%", 100 * match->share[domain])
                                  : g_strdup("-");
}

static void say_match(VsCall *call, const VsClassMatch *match)
{
    g_autofree char *synthetic = vs_match_names(match, VS_SYNTHETIC);
    g_autofree char *real = vs_match_names(match, VS_REAL);
    g_autofree char *left = share_text(match, VS_SYNTHETIC), *right = share_text(match, VS_REAL);
    g_autofree char *names = *synthetic && *real && !g_str_equal(synthetic, real)
                                 ? g_strconcat(synthetic, " = ", real, NULL)
                                 : g_strdup(match->name);

    vs_say(call, "  %9s %7s %c %s (%s)", left, right, vs_match_is_unequal(match) ? '!' : ' ', names,
           vs_match_reason_text(match->reason));
}

static void tell_note(VsCall *call, JsonArray *notes, const char *indent, const char *note)
{
    if (!note)
        return;
    json_array_add_string_element(notes, note);
    vs_say(call, "%s%s", indent, note);
}

void vs_tell_matches(VsCall *call, const VsProjectSnapshot *snapshot)
{
    gboolean compares = snapshot->domains[VS_SYNTHETIC].masks && snapshot->domains[VS_REAL].masks;
    g_autofree char *unequal = vs_class_balance_warning(snapshot);
    g_autofree char *unmatched = vs_unmatched_classes_text(snapshot);
    JsonArray *matches = vs_json_add_array(call->json, "matches");
    JsonArray *notes = vs_json_add_array(call->json, "notes");

    json_object_set_int_member(call->json, "shared_classes", snapshot->shared_classes);
    if (compares)
        vs_say(call, _("Class shares:\n  synthetic    real   class"));
    for (guint i = 0; i < snapshot->matches->len; i++) {
        const VsClassMatch *match = snapshot->matches->pdata[i];
        const GPtrArray *some = match->in[match->in[VS_SYNTHETIC]->len ? VS_SYNTHETIC : VS_REAL];

        if (((const VsClass *)some->pdata[0])->ignored)
            continue;
        describe_match(match, vs_json_add_element(matches));
        if (compares)
            say_match(call, match);
    }
    tell_note(call, notes, "", unequal);
    tell_note(call, notes, "", unmatched);
    for (guint i = 0; i < snapshot->notes->len; i++)
        tell_note(call, notes, "", snapshot->notes->pdata[i]);
}

static void tell_dataset(VsCall *call, const VsDataset *dataset, JsonObject *entry)
{
    JsonArray *notes = vs_json_add_array(entry, "notes");

    vs_put_path(entry, "folder", dataset->folder);
    vs_put_path(entry, "mask_folder", dataset->mask_folder);
    json_object_set_string_member(entry, "layout", dataset->layout);
    json_object_set_string_member(entry, "known", dataset->known);
    json_object_set_int_member(entry, "frames", dataset->frames->len);
    json_object_set_boolean_member(entry, "missing", dataset->missing);
    vs_say(call, _("  Folder %s, layout %s"), vs_file_label(dataset->folder), dataset->layout);
    for (guint i = 0; i < dataset->notes->len; i++)
        tell_note(call, notes, "    ", dataset->notes->pdata[i]);
}

static void describe_left_out(const VsDomainContent *content, JsonArray *names)
{
    for (guint i = 0; i < content->frames->len; i++) {
        const VsFrame *frame = content->frames->pdata[i];

        if (frame->left_out && !frame->blank)
            json_array_add_string_element(names, frame->name);
    }
}

void vs_tell_project(VsCall *call, const VsImportResult *result)
{
    const VsDomainContent *domains = result->snapshot->domains;

    vs_put_path(call->json, "project", vs_project_folder(result->project));
    vs_say(call, _("Project: %s"), vs_file_label(vs_project_folder(result->project)));
    for (VsDomainKind kind = 0; kind < VS_DOMAIN_COUNT; kind++)
        json_object_set_int_member(call->json, vs_domain_name(kind), domains[kind].frames->len);

    JsonObject *details = vs_json_add_object(call->json, "domains");
    JsonArray *problems = vs_json_add_array(call->json, "problems");

    for (VsDomainKind kind = 0; kind < VS_DOMAIN_COUNT; kind++) {
        const VsDomainContent *domain = &domains[kind];
        JsonObject *entry = vs_json_add_object(details, vs_domain_name(kind));
        JsonArray *folders = vs_json_add_array(entry, "folders");

        json_object_set_int_member(entry, "masks", domain->masks);
        json_object_set_int_member(entry, "blank", domain->blanks);
        describe_left_out(domain, vs_json_add_array(entry, "left_out"));
        vs_describe_classes(domain->classes, entry);
        vs_say_frames(call, vs_domain_heading(kind), domain->frames, domain->classes);
        for (guint i = 0; i < domain->datasets->len; i++)
            tell_dataset(call, domain->datasets->pdata[i], vs_json_add_element(folders));
        vs_tell_problems(call, problems, domain->problems);
    }
    vs_tell_matches(call, result->snapshot);
}

gboolean vs_inspect_project(VsCall *call, GError **error)
{
    g_autoptr(VsJob) job = vs_run_edits(call, vs_edits_new(NULL), error);

    if (!job)
        return FALSE;

    const VsDomainContent *domains = vs_import_job_result(job)->snapshot->domains;
    g_autoptr(GPtrArray) classes = g_ptr_array_new();

    for (VsDomainKind kind = 0; kind < VS_DOMAIN_COUNT; kind++)
        g_ptr_array_extend(classes, domains[kind].classes, NULL, NULL);
    json_object_set_string_member(call->json, "layout", "project");
    json_object_set_int_member(call->json, "frames",
                               domains[VS_SYNTHETIC].frames->len + domains[VS_REAL].frames->len);
    json_object_set_int_member(call->json, "masks",
                               domains[VS_SYNTHETIC].masks + domains[VS_REAL].masks);
    vs_describe_classes(classes, call->json);
    vs_tell_project(call, vs_import_job_result(job));
    return TRUE;
}
