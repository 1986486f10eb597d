#include "app/review/page.h"

#include "app/evaluate/report-html.h"
#include "app/review/pack-reply.h"
#include "app/review/questions.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

/* Generated from resources/review-page.gresource.xml. */
GResource *vs_review_page_get_resource(void);

static const char *resource_text(const char *path)
{
    g_autoptr(GBytes) bytes = g_resource_lookup_data(vs_review_page_get_resource(), path, 0, NULL);

    /* Uncompressed resources are static, and end in a zero. */
    return g_bytes_get_data(bytes, NULL);
}

/* The policy lets this one script run, and lets nothing reach a network. */
static void put_head(GString *html, const char *title, const char *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;

    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);

    g_autofree char *hash = g_base64_encode(digest, size);

    vs_html_put(html,
                "<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'; "
                "form-action 'none'; base-uri 'none'\">\n<title>%s</title>\n",
                C_("language tag", "en"), hash, title);
    g_string_append_printf(html, "<style>\n%s</style>\n</head>\n",
                           resource_text("/org/verisim/review-page.css"));
}

/* The script finds what a key does by aria-keyshortcuts. `attribute` names the button. */
static void put_button(GString *html, const char *attribute, const VsOption *option,
                       gboolean toggles)
{
    static const char *const arrows[][2] = {{"Left", "←"}, {"Right", "→"}, {"Down", "↓"}};
    g_autofree char *first = g_strndup(option->key, strcspn(option->key, " "));
    const char *shown = first;

    for (guint i = 0; i < G_N_ELEMENTS(arrows); i++)
        shown = g_str_equal(first, arrows[i][0]) ? arrows[i][1] : shown;
    vs_html_put(html, "<button %s=\"%s\" aria-keyshortcuts=\"%s%s\"", attribute, option->name,
                shown == first ? "" : "Arrow", option->key);
    vs_html_put(html, toggles ? " aria-pressed=\"false\">%s" : ">%s", _(option->title));
    vs_html_put(html, "<kbd aria-hidden=\"true\">%s</kbd></button>\n", shown);
}

static void put_start(GString *html, const VsPack *pack)
{
    const VsQuestion question = vs_question_as_put(pack->kind, pack->to_virtual);
    g_autofree char *length = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "There is %u question.",
                    "There are %u questions. You can stop at any time, and go on later.",
                    pack->count),
        pack->count);

    vs_html_put(html,
                "<main id=\"start\" class=\"card\" hidden>\n<h1>%s</h1>\n<p>%s</p>\n<p>%s</p>\n",
                _(question.title), _(question.welcome), length);
    vs_html_put(html, "<p><small>%s</small></p>\n",
                _("This browser remembers each answer, and sends nothing. If it forgets its "
                  "history when it is closed, press “Save Answers to Send” before you close it."));
    if (vs_pack_has_real_frames(pack))
        vs_html_put(html, "<p><b>%s</b></p>\n",
                    _("This file holds pictures of patients. Do not pass it on."));
    vs_html_put(html,
                "<div id=\"earlier\" data-text=\"%s\"></div>\n"
                "<form id=\"new\"><label for=\"name\" data-text=\"%s\">%s</label>\n"
                "<input id=\"name\" required pattern=\".*\\S.*\" maxlength=\"%d\" "
                "autocomplete=\"off\">\n<button class=\"main\">%s</button></form>\n",
                /* Translators: keep the order of the three. */
                _("Go on as %s (%u of %u answered)"), _("Someone else? Your name or initials"),
                _("Your name or initials"), VS_MOST_REVIEWER, _("Begin"));
    vs_html_put(html, "<p id=\"taken\" role=\"alert\" hidden>%s</p>\n",
                _("That name has begun already. If it is yours, press “Go on” above. If you are "
                  "someone else, add a letter to it."));
    vs_html_put(html,
                "<details><summary>%s</summary>\n<p><label>%s\n"
                "<input id=\"load\" type=\"file\" accept=\".json\"></label></p>\n"
                "<p id=\"wrong-file\" role=\"alert\" hidden>%s</p></details>\n</main>\n",
                _("Go on from a saved file"), _("Choose the answers that you saved:"),
                _("That file does not hold answers to this page."));
}

static void put_tools(GString *html, const VsPack *pack)
{
    vs_html_put(html,
                "<header id=\"tools\" hidden>\n<span id=\"progress\" role=\"status\" "
                "data-text=\"%s\"></span>\n<progress id=\"bar\" max=\"%u\" "
                "aria-labelledby=\"progress\"></progress>\n",
                _("%u of %u"), pack->count);
    put_button(html, "id", &(VsOption){"undo", N_("Undo"), "Z Backspace Control+Z"}, FALSE);
    put_button(html, "id", &(VsOption){"save", N_("Save Answers to Send"), "S Control+S"}, FALSE);
    vs_html_put(html,
                "</header>\n<p id=\"saved\" role=\"status\" hidden>%s <b class=\"file\"></b></p>\n"
                "<p id=\"no-storage\" role=\"alert\" hidden>%s</p>\n",
                _("Your browser is saving a file, usually into Downloads. Send it back to the "
                  "person who sent you this page:"),
                _("This browser does not let the page remember your answers. Before you close it, "
                  "press “Save Answers to Send”. You can go on from that file later."));
}

static void put_remarks(GString *html)
{
    g_string_append(html, "<aside>\n");
    put_button(html, "id", &(VsOption){"outlines", N_("Show outlines"), "O"}, TRUE);
    vs_html_put(html, "<h2>%s</h2>\n<small>%s</small>\n", _("Is something wrong?"),
                _("If you like, say so before you answer."));
    for (VsReason reason = 0; reason < VS_REASON_COUNT; reason++)
        put_button(html, "data-reason", vs_reason_option(reason), TRUE);
    put_button(html, "id", &(VsOption){"box", N_("Point at the place"), "B"}, TRUE);
    vs_html_put(html,
                "<small>%s</small>\n<label for=\"comment\">%s<kbd aria-hidden=\"true\">C</kbd>"
                "</label>\n<input id=\"comment\" aria-keyshortcuts=\"C\" maxlength=\"%d\" "
                "autocomplete=\"off\">\n<small>%s</small>\n</aside>\n",
                _("Drag on the picture. Arrow keys move the box, and with Shift resize it."),
                _("Comment"), VS_MOST_COMMENT, _("Enter ends the comment."));
}

static void put_work(GString *html, const VsPack *pack)
{
    const VsQuestion question = vs_question_as_put(pack->kind, pack->to_virtual);

    vs_html_put(html,
                "<main id=\"work\" hidden>\n<h1 id=\"question\" tabindex=\"-1\">%s</h1>\n"
                "<div id=\"item\"></div>\n<div id=\"choices\">\n",
                _(question.question));
    for (guint i = 0; i < question.count; i++)
        put_button(html, "data-choice", vs_choice_option(question.choices[i]), FALSE);
    g_string_append(html, "</div>\n");
    if (pack->kind == VS_REVIEW_QUALITY)
        put_remarks(html);
    vs_html_put(html,
                "</main>\n<main id=\"end\" class=\"card\" hidden>\n<h1>%s</h1>\n"
                "<p>%s</p>\n<p><b class=\"file\"></b></p>\n"
                "<button id=\"send\" class=\"main\">%s</button>\n</main>\n",
                _("Thank you. One step is left."),
                _("Nothing has been sent yet. Save your answers, and send this small file back to "
                  "the person who sent you the page:"),
                _("Save Answers to Send"));
}

GBytes *vs_page_encode(const VsPack *pack, char *const *items)
{
    GString *html = g_string_new(VS_PAGE_START);
    const char *script = resource_text("/org/verisim/review-page.js");

    put_head(html, _(vs_question(pack->kind)->title), script);
    vs_html_put(html,
                "<body data-review=\"%s\" data-format=\"" VS_REPLY_FORMAT
                "\" data-version=\"%d\">\n"
                "<p id=\"loading\" class=\"card\">%s</p>\n",
                pack->review, VS_REPLY_VERSION,
                _("Loading… If nothing happens, save this file and open it in a browser such as "
                  "Edge, Chrome or Firefox. It does not work in a preview, or if only a part of it "
                  "arrived."));
    put_tools(html, pack);
    put_start(html, pack);
    put_work(html, pack);
    for (guint i = 0; i < pack->count; i++)
        g_string_append(html, items[i]);
    g_string_append_printf(html, "<script>%s</script>\n</body>\n</html>\n", script);
    return g_string_free_to_bytes(html);
}
