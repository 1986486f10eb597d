/* What an evaluation found, as tables that the terminal, the files and the window all show. Its
 * texts are translated and valid UTF-8. It never changes once the job has ended. */
#pragma once

#include "engine/metrics/interval.h"

#include <json-glib/json-glib.h>

/* The kind of a column that shows what is possible at best, and takes no part in the contest. */
#define VS_CEILING_COLUMN "virtual"

typedef struct {
    char *kind; /* for programs, such as "untranslated", "translated" or "real_only" */
    char *run;  /* NULL if it is no run's */
    char *title;
} VsScoreColumn;

typedef struct {
    char *key;     /* for programs, such as "miou" */
    char *subject; /* the class or the patient that it is of, or NULL for all */
    char *title;
    gboolean lower_is_better;
    gboolean is_neutral; /* neither way is better */
    gboolean is_share;   /* from 0 to 1 */
    gboolean is_count;
    VsEstimate *cells; /* one for each column */
} VsScoreRow;

typedef struct {
    char *key; /* for programs, such as "consistency" or "realism" */
    char *title;
    char *protocol; /* how its figures were made, and from which frames; NULL if it has none */
    char *missing;  /* otherwise: what they would need */
    char *cause;    /* more on that, or NULL. It may hold paths, so it goes into no shared file */
    guint frames, videos;
    gboolean is_detail; /* too long for the terminal */
    GPtrArray *columns, *rows;
} VsScoreTable;

/* A render beside its label and its translations. */
typedef struct {
    char *caption;
    GStrv pictures; /* PNG in base64: the label, the render, and then one for each run */
} VsExample;

typedef struct {
    char *name;
    guint32 color;
} VsLegendEntry;

typedef struct {
    char *project;       /* its folder's name */
    char *date;          /* ISO 8601 */
    char *split;         /* of the translated frames, as vs_split_name() */
    gboolean to_virtual; /* those are real frames, so it has no pictures */
    char *retrieval;     /* the network behind its recalls, or NULL */
    JsonObject *options; /* as vs_evaluate_options_to_json() */
    JsonObject *sources; /* the identity of each thing that it came from */
    GPtrArray *runs, *tables, *notes, *examples, *legend;
} VsReport;

VsReport *vs_report_new(void);
VsReport *vs_report_ref(VsReport *report);
void vs_report_unref(VsReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsReport, vs_report_unref)

/* These copy their texts, and lend out what they add. A table gets its columns before its rows. */
VsScoreTable *vs_report_add_table(VsReport *report, const char *key, const char *title);
void vs_score_table_add_column(VsScoreTable *table, const char *kind, const char *run,
                               const char *title);
/* Its cells have no values yet. */
VsScoreRow *vs_score_table_add_row(VsScoreTable *table, const char *key, const char *subject,
                                   const char *title);
/* Fills a column from a statistic that has a figure for each row. */
void vs_score_table_fill(VsScoreTable *table, guint column, const VsStatistic *statistic,
                         guint64 seed);
void vs_report_add_legend(VsReport *report, const char *name, guint32 color);
/* Takes `pictures`. */
void vs_report_add_example(VsReport *report, const char *caption, GStrv pictures);

/* These give NULL if there is none. The row is one without a subject. */
const VsScoreTable *vs_report_table(const VsReport *report, const char *key);
const VsScoreRow *vs_score_table_row(const VsScoreTable *table, const char *key);

/* Whether no other column has as good a value, and some other has one. */
gboolean vs_score_is_best(const VsScoreTable *table, const VsScoreRow *row, guint column);
/* For people: the title with an arrow towards better, a value or a dash, and an interval or "". */
char *vs_score_row_text(const VsScoreRow *row);
char *vs_score_value_text(const VsScoreRow *row, guint column);
char *vs_score_interval_text(const VsScoreRow *row, guint column);
