/* A report's files, and the figures of eval-2, from made-up results. */
#include "app/evaluate/dice.h"
#include "app/evaluate/report-files.h"
#include "app/evaluate/report-json.h"
#include "app/evaluate/results.h"
#include "tests/app/driver.h"

#include <locale.h>
#include <math.h>

#define MARKUP "<b>\"a\" & 'b'</b>"
#define FORMULA "=1+1,x"

static VsReport *sample_report(void)
{
    VsReport *report = vs_report_new();
    VsScoreTable *table = vs_report_add_table(report, "realism", "Real?");

    report->project = g_strdup(MARKUP);
    report->date = g_strdup("2026-01-02T03:04:05Z");
    report->split = g_strdup("test");
    report->options = json_object_new();
    report->sources = json_object_new();
    json_object_set_string_member(report->sources, MARKUP, "0123456789abcdef");
    g_ptr_array_add(report->runs, g_strdup(MARKUP));
    g_ptr_array_add(report->notes, g_strdup(MARKUP));
    table->protocol = g_strdup("By hand.");
    table->frames = 5;
    table->videos = 2;
    vs_score_table_add_column(table, "untranslated", NULL, "Untranslated");
    vs_score_table_add_column(table, "translated", "-a", MARKUP);

    VsScoreRow *row = vs_score_table_add_row(table, "kid", FORMULA, MARKUP);

    row->is_share = FALSE;
    row->lower_is_better = TRUE;
    row->cells[0].value = 1234.5;
    row->cells[1] = (VsEstimate){-0.0025, -0.01, 0.005};
    table = vs_report_add_table(report, "consistency", "Labels?");
    table->missing = g_strdup("No weights.");
    table->cause = g_strdup("/home/someone/weights is empty");
    vs_report_add_legend(report, MARKUP, 0x00FF00);
    vs_report_add_example(report, MARKUP, g_strsplit(",AAAA,BBBB", ",", -1));
    return report;
}

static void test_csv(void)
{
    g_autoptr(VsReport) report = sample_report();

    /* Where this locale is installed, it has a decimal comma. */
    (void)setlocale(LC_NUMERIC, "de_DE.UTF-8");

    g_autofree char *csv = vs_report_csv(report);

    (void)setlocale(LC_NUMERIC, "C");
    g_assert_cmpstr(csv + strlen(vs_report_csv_start), ==,
                    "realism,,untranslated,kid,\"'=1+1,x\",By hand.,5,2,1234.5,,\r\n"
                    "realism,'-a,translated,kid,\"'=1+1,x\",By hand.,5,2,-0.0025,-0.01,0.005\r\n");
}

static void gather_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                        gpointer all, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(all, text, (gssize)length);
}

static void test_html(void)
{
    g_autoptr(VsReport) report = sample_report();
    g_autofree char *html = vs_report_html(report);
    g_autoptr(GString) text = g_string_new(NULL);
    const GMarkupParser parser = {.text = gather_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, text, NULL);
    g_autoptr(GError) error = NULL;

    g_markup_parse_context_parse(context, html, -1, &error);
    g_assert_no_error(error);
    g_assert_true(g_markup_parse_context_end_parse(context, NULL));
    g_assert_cmpuint(g_string_replace(text, MARKUP, "", 0), ==, 9);
    assert_holds(html, "<b>-0.002500</b><small>-0.010000 to 0.005000</small>");
    assert_holds(text->str, "No weights.");
    g_assert_null(strstr(html, "/home"));
    g_assert_null(strstr(html, "://"));
}

static void test_stored(void)
{
    g_autoptr(VsReport) report = sample_report();

    g_assert_true(vs_report_write(report, ".", "last.json", NULL));

    g_autoptr(VsReport) back = vs_report_read(".", "last.json", NULL);
    g_autofree char *html = vs_report_html(report);
    g_autofree char *html_again = vs_report_html(back);
    g_autofree char *json = NULL;

    g_assert_cmpstr(html_again, ==, html);
    g_assert_true(g_file_get_contents("last.json", &json, NULL, NULL));

    const char *const damage[][2] = {{"\"cells\"", "\"c\""},
                                     {"\"kind\"", "\"k\""},
                                     {"\"AAAA\"", "\"A<A\""},
                                     {"\"AAAA\",", ""},
                                     {"\"sources\"", "\"s\""},
                                     {"\"missing\"", "\"m\""},
                                     {"\"tables\" : [", "\"tables\" : [1,"}};

    for (guint i = 0; i < G_N_ELEMENTS(damage); i++) {
        g_autoptr(GString) damaged = g_string_new(json);
        g_autoptr(GError) error = NULL;

        g_assert_cmpuint(g_string_replace(damaged, damage[i][0], damage[i][1], 0), >, 0);
        put_file("last.json", damaged->str, -1);
        g_assert_null(vs_report_read(".", "last.json", &error));
        assert_holds(error->message, "is damaged");
    }
}

static void test_saving(void)
{
    g_autoptr(VsReport) report = sample_report();
    g_autoptr(GError) error = NULL;

    g_assert_true(vs_report_save(report, "new/folder", NULL));
    g_assert_true(vs_report_save(report, "new/folder", NULL));
    put_file("mine/scores.csv", "patient,score\n", -1);

    const char *before = fingerprint("mine");

    g_assert_false(vs_report_save(report, "mine", &error));
    assert_holds(error->message, "scores.csv exists");
    g_assert_cmpstr(fingerprint("mine"), ==, before);
}

/* Patient a has Dice of 0.5, 0 and, with nothing to find and nothing found, 1. Patient b has 0.8.
 */
static void test_binary_dice(void)
{
    static const guint64 counts[][4] = {{9, 1, 1, 1}, {9, 3, 0, 0}, {12, 0, 0, 0}, {5, 0, 2, 4}};
    char a[] = "a", b[] = "b";
    VsFrame frames[] = {{.group = a}, {.group = a}, {.group = a}, {.group = b}};
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    g_autoptr(GPtrArray) confusions = vs_confusions_new(4, 2);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(VsReport) report = vs_report_new();
    VsScoreTable *table = vs_report_add_table(report, "downstream", "");

    for (guint i = 0; i < 4; i++) {
        g_ptr_array_add(list, &frames[i]);
        memcpy(((VsConfusion *)confusions->pdata[i])->counts, counts[i], sizeof counts[i]);
    }

    g_autoptr(VsSample) patients = vs_sample_new(list, 4);
    const double expected[] = {10.0 / 17, 0.65, 0.5, 0.8};

    g_ptr_array_add(columns, confusions);
    vs_score_table_add_column(table, "real_only", NULL, "");
    vs_dice_fill_table(table, &(VsDiceResults){patients, NULL, columns, 0});
    g_assert_cmpuint(table->rows->len, ==, G_N_ELEMENTS(expected));
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const VsScoreRow *row = table->rows->pdata[i];

        g_assert_cmpfloat_with_epsilon(row->cells[0].value, expected[i], 1e-12);
        g_assert_cmpint(!!isnan(row->cells[0].low), ==, row->subject != NULL);
    }
    g_assert_cmpfloat(vs_score_table_row(table, "median_dice")->cells[0].low, ==, 0.5);
    g_assert_cmpfloat(vs_score_table_row(table, "median_dice")->cells[0].high, ==, 0.8);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/report/csv", test_csv);
    add_test("/report/html", test_html);
    add_test("/report/stored", test_stored);
    add_test("/report/saving", test_saving);
    add_test("/report/binary-dice", test_binary_dice);
    return g_test_run();
}
