/* Folders of frames for tests, and what a scan or a project makes of them as text. Texts, datasets,
 * projects and snapshots last until the test ends. */
#pragma once

#include "app/project/project.h"
#include "tests/media/samples.h"

/* A picture that no other equals. */
void put_picture(const char *path);
/* Makes the files that `names` lists between spaces: a picture, the sample mask for a name that
 * begins with '+', or stripes for one such as "a.png=0,1,2". */
void put_files(const char *folder, const char *names);
/* A mask of the sample picture's size in three stripes: grey, or in colour if a value needs it. */
void put_stripes(const char *path, guint32 left, guint32 middle, guint32 right);

/* The values of a frame's mask in those stripes, such as "0,1,2". */
const char *stripes_of(const VsDataset *dataset, guint index);

VsDataset *scan_as(const char *path, const VsScanOptions *options);
VsDataset *scan(const char *path, const char *mask_folder);
/* The new project `folder`/study. */
VsProject *new_study(const char *folder);
/* `split` may be NULL. */
gboolean try_adding(VsProject *project, VsDomainKind domain, const char *folder, const char *split,
                    GError **error);
void add_folder(VsProject *project, VsDomainKind domain, const char *folder, const char *split);
VsProjectSnapshot *look_at(VsProject *project);

/* The frames between spaces, each as `fields` says: n name, g group, s split, m mask, d depth, i
 * id. Other characters stand for themselves. */
const char *list_frames(const GPtrArray *frames, const char *fields);
/* Each as "kind:file". */
const char *list_problems(const GPtrArray *problems);
/* Their names between commas, an ignored one in brackets. */
const char *list_classes(const GPtrArray *classes);
