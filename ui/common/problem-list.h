/* Files that have a problem, as one row for each kind, which opens to name them. */
#pragma once

#include <adwaita.h>

#define VS_TYPE_PROBLEM_LIST (vs_problem_list_get_type())
G_DECLARE_FINAL_TYPE(VsProblemList, vs_problem_list, VS, PROBLEM_LIST, AdwBin)

void vs_problem_list_clear(VsProblemList *self);
/* `kind` is as vs_problem_kind_name(), or else stands for frames that are left out. `place` says
 * where the files are, or is NULL. Both are static. */
void vs_problem_list_add(VsProblemList *self, const char *kind, const char *place, const char *name,
                         const char *cause);
/* Shows what was added, or `if_none`. */
void vs_problem_list_show(VsProblemList *self, const char *if_none);
