/* One transaction on a project.db. After the first failure every call does nothing, and
 * vs_database_commit() reports it, so that a run of statements needs one check. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

#define VS_DATABASE_NAME "project.db"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef enum {
    VS_DATABASE_READ,
    VS_DATABASE_WRITE,
    VS_DATABASE_CREATE, /* the file appears, whole, on commit */
} VsDatabaseUse;

typedef struct VsDatabase VsDatabase;

/* Fails if `folder` holds no store of a version that this one knows, and then writes nothing.
 * An older store is brought up to date: on disk by the first commit that writes. */
VsDatabase *vs_database_begin(const char *folder, VsDatabaseUse use, GError **error);
gboolean vs_database_commit(VsDatabase *database, GError **error);
/* Reports the first failure so far. */
gboolean vs_database_check(const VsDatabase *database, GError **error);
/* Undoes what was not committed. */
void vs_database_free(VsDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsDatabase, vs_database_free)

/* The project's folder. */
const char *vs_database_folder(const VsDatabase *database);

/* A parameter of a statement. Texts are kept as bytes, since paths need not be UTF-8. */
typedef struct {
    int type; /* such as SQLITE_TEXT */
    gint64 number;
    double real;
    const void *bytes; /* NULL is SQL's */
} VsValue;

#define VS_NUMBER(value) ((VsValue){.type = SQLITE_INTEGER, .number = (gint64)(value)})
#define VS_REAL_NUMBER(value) ((VsValue){.type = SQLITE_FLOAT, .real = (value)})
#define VS_TEXT(value) ((VsValue){.type = SQLITE_TEXT, .bytes = (value)})
#define VS_BLOB(value, size) ((VsValue){.type = SQLITE_BLOB, .bytes = (value), .number = (size)})
#define VS_NULL VS_TEXT(NULL)
#define VS_VALUES(...) ((const VsValue[]){__VA_ARGS__})

/* `values` has one for each parameter of `sql`. */
sqlite3_stmt *vs_database_query(VsDatabase *database, const char *sql, const VsValue *values);
/* Whether there is another row. */
gboolean vs_database_next(VsDatabase *database, sqlite3_stmt *query);
/* Runs a statement that gives no rows, and returns the id of the row last inserted. `sql` is
 * static. */
gint64 vs_database_run(VsDatabase *database, const char *sql, const VsValue *values);
/* A column of the current row; "" for NULL. */
const char *vs_database_text(sqlite3_stmt *query, int column);
/* The same as a valid UTF-8 copy; NULL for NULL. */
char *vs_database_words(sqlite3_stmt *query, int column);
/* A column of the current row. Outside `lowest` to `highest`, the store counts as damaged. */
int vs_database_number(VsDatabase *database, sqlite3_stmt *query, int column, int lowest,
                       int highest);
