/* A pack: one review as a ZIP file, with nothing but what a reviewer may know. Its layout is in
 * docs/review-packs.md. Calls that take a path wait on the disk. */
#pragma once

#include "app/review/desk.h"

#define VS_PACK_FORMAT "verisim-pack"
#define VS_PACK_INDEX "pack.json"

enum { VS_PACK_VERSION = 1, VS_PACK_MOST_BYTES = 1 << 30 };

/* An item's files. */
typedef enum { VS_PACK_FIRST, VS_PACK_SECOND, VS_PACK_LABEL, VS_PACK_PART_COUNT } VsPackPart;

typedef struct {
    GBytes *parts[VS_PACK_PART_COUNT]; /* NULL where there is none */
    GArray *classes;                   /* VsShownClass, with a label */
} VsPackItem;

typedef struct {
    char *review; /* its `uid` */
    VsReviewKind kind;
    guint count;
    VsPackItem *items;
    gboolean to_virtual;
} VsPack;

static inline gboolean vs_pack_has_real_frames(const VsPack *pack)
{
    return pack->to_virtual || pack->kind == VS_REVIEW_REALISM;
}

/* With empty items. */
VsPack *vs_pack_new(const char *review, VsReviewKind kind, guint count);
void vs_pack_free(VsPack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsPack, vs_pack_free)

char *vs_pack_entry_name(VsReviewKind kind, guint position, VsPackPart part);

/* Encodes an item. Several threads may each put their own. */
gboolean vs_pack_put_item(VsPack *pack, guint position, const VsBlindItem *item, GError **error);
/* After the last: makes the pictures of a blinded study equally long, since generated ones
 * compress differently from real ones. Returns how long those then are together, which the caller
 * must check against the limit. */
gsize vs_pack_level(VsPack *pack);
/* The ZIP file. */
GBytes *vs_pack_encode(const VsPack *pack, GError **error);

/* Whether a user who opens `path` means a pack rather than a project. It may be a damaged one. */
gboolean vs_is_pack(const char *path);
/* Checks every entry. These fail with VS_ERROR_BAD_INPUT, and the reason. */
VsPack *vs_pack_read(const char *path, GError **error);
VsBlindItem *vs_pack_get_item(const VsPack *pack, guint position, GError **error);

/* Answers go beside the pack, or into the home folder if they cannot. */
VsDesk *vs_pack_open_desk(const char *path, GError **error);
