#include "app/datasets/known.h"
#include "app/project/project-classes.h"
#include "engine/train/data.h"

/* A class while it is being matched. Those that count as one form a tree. */
typedef struct Node Node;
struct Node {
    VsDomainClass *class;
    VsDomainKind domain;
    Node *parent;
    char *key;
    gboolean is_free;     /* the user has not chosen its match */
    gboolean was_matched; /* before the present rule */
    VsMatchReason reason;
    const char *common;
    VsClassMatch *match; /* of a root */
};

/* A rule gives its reason for matching two classes, if it has one. */
typedef VsMatchReason (*Rule)(Node *synthetic, Node *real);

static Node *root_of(Node *node)
{
    while (node->parent)
        node = node->parent;
    return node;
}

static gboolean chose(const Node *node, const Node *other)
{
    return !node->is_free && vs_class_names_equal(vs_domain_class_partner(node->class), other->key);
}

static VsMatchReason by_user(Node *synthetic, Node *real)
{
    return chose(synthetic, real) || chose(real, synthetic) ? VS_MATCH_BY_USER : VS_MATCH_NONE;
}

static gboolean has_own_name(const Node *node)
{
    const VsClassMember *first = vs_class_member(node->class, 0);

    return node->class->class.named && (first->renamed || !first->borrowed);
}

/* An unnamed class's name is made from its value. */
static VsMatchReason by_name(Node *synthetic, Node *real)
{
    if (!synthetic->is_free || !real->is_free || !g_str_equal(synthetic->key, real->key))
        return VS_MATCH_NONE;
    return has_own_name(synthetic) && has_own_name(real) ? VS_MATCH_BY_NAME : VS_MATCH_BY_VALUE;
}

/* Whether a class can still be taken for what its dataset says that it is. */
static gboolean is_as_found(const Node *node, const VsClassMember *member)
{
    return member->found_name && (!member->renamed || !node->was_matched);
}

static const char *common_name(const VsClassMember *member, const VsClassMember *against)
{
    VsClass found = *member->class;

    found.name = member->found_name;
    return vs_known_common_class(member->dataset->known, against->dataset->known, &found);
}

static VsMatchReason by_members(Node *synthetic, const VsClassMember *one, Node *real,
                                const VsClassMember *other)
{
    if (!is_as_found(synthetic, one) || !is_as_found(real, other))
        return VS_MATCH_NONE;

    const char *common = common_name(one, other);
    const char *other_common = common_name(other, one);

    if ((common || other_common) &&
        vs_class_names_equal(common ? common : one->found_name,
                             other_common ? other_common : other->found_name)) {
        synthetic->common = common ? common : other_common;
        return VS_MATCH_KNOWN;
    }
    return (one->renamed || other->renamed) &&
                   vs_class_names_equal(one->found_name, other->found_name)
               ? VS_MATCH_BY_NAME
               : VS_MATCH_NONE;
}

/* Many folders of one dataset all say the same. */
static gboolean repeats(const VsDomainClass *class, guint index)
{
    const VsClassMember *member = vs_class_member(class, index);

    return index > 0 && member->class->value == member[-1].class->value &&
           g_strcmp0(member->dataset->known, member[-1].dataset->known) == 0 &&
           g_strcmp0(member->found_name, member[-1].found_name) == 0;
}

/* By what the datasets themselves say, which renaming a class does not undo. */
static VsMatchReason by_origin(Node *synthetic, Node *real)
{
    VsMatchReason reason = VS_MATCH_NONE;

    if (!synthetic->is_free || !real->is_free || (synthetic->was_matched && real->was_matched))
        return reason;
    for (guint i = 0; i < synthetic->class->members->len; i++) {
        if (repeats(synthetic->class, i))
            continue;
        for (guint j = 0; !reason && j < real->class->members->len; j++)
            if (!repeats(real->class, j))
                reason = by_members(synthetic, vs_class_member(synthetic->class, i), real,
                                    vs_class_member(real->class, j));
    }
    return reason;
}

/* The synthetic nodes come first. */
static void apply_rule(Rule rule, Node *nodes, guint synthetic, guint count)
{
    for (guint i = 0; i < count; i++)
        nodes[i].was_matched = nodes[i].reason != VS_MATCH_NONE;
    for (Node *one = nodes; one < nodes + synthetic; one++) {
        for (Node *other = nodes + synthetic; other < nodes + count; other++) {
            VsMatchReason reason = one->class->class.ignored || other->class->class.ignored
                                       ? VS_MATCH_NONE
                                       : rule(one, other);

            if (!reason)
                continue;
            one->reason = MAX(one->reason, reason);
            other->reason = MAX(other->reason, reason);
            if (root_of(one) != root_of(other))
                root_of(other)->parent = root_of(one);
        }
    }
}

static void free_match(gpointer data)
{
    VsClassMatch *match = data;

    g_ptr_array_unref(match->in[VS_SYNTHETIC]);
    g_ptr_array_unref(match->in[VS_REAL]);
    g_free(match);
}

static void join_match(GPtrArray *matches, Node *node)
{
    Node *root = root_of(node);

    if (!root->match) {
        root->match = g_new0(VsClassMatch, 1);
        root->match->in[VS_SYNTHETIC] = g_ptr_array_new();
        root->match->in[VS_REAL] = g_ptr_array_new();
        g_ptr_array_add(matches, root->match);
    }

    VsClassMatch *match = root->match;

    g_ptr_array_add(match->in[node->domain], node->class);
    match->share[node->domain] += node->class->class.share;
    match->reason = MAX(match->reason, node->reason);
    match->name = node->common ? node->common : match->name;
    node->class->match = match;
}

/* Several classes go by the name of the one that they match. */
static void name_match(VsClassMatch *match)
{
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        if (match->in[domain]->len == 0)
            continue;

        const VsClass *first = match->in[domain]->pdata[0];

        if (match->in[domain]->len == 1 && (first->named || match->in[!domain]->len != 1)) {
            match->name = first->name;
            return;
        }
        match->name = match->name ? match->name : first->name;
    }
}

static void share(const VsClassMatch *match, int number)
{
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        for (guint i = 0; i < match->in[domain]->len; i++) {
            VsDomainClass *class = match->in[domain]->pdata[i];

            class->class.shared = number;
            for (guint j = 0; j < class->members->len; j++)
                vs_class_member(class, j)->class->shared = number;
        }
    }
}

void vs_snapshot_match_classes(VsProjectSnapshot *snapshot)
{
    static const Rule rules[] = {by_user, by_name, by_origin};
    guint synthetic = snapshot->domains[VS_SYNTHETIC].classes->len;
    guint count = synthetic + snapshot->domains[VS_REAL].classes->len;
    Node *nodes = g_new0(Node, count + 1);

    for (guint i = 0; i < count; i++) {
        Node *node = &nodes[i];

        node->domain = i < synthetic ? VS_SYNTHETIC : VS_REAL;
        node->class =
            snapshot->domains[node->domain].classes->pdata[i < synthetic ? i : i - synthetic];
        node->key = vs_class_key(node->class->class.name);
        node->is_free = !vs_domain_class_partner(node->class);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
        apply_rule(rules[i], nodes, synthetic, count);

    snapshot->matches = g_ptr_array_new_with_free_func(free_match);
    for (guint i = 0; i < count; i++) {
        join_match(snapshot->matches, &nodes[i]);
        g_free(nodes[i].key);
    }
    g_free(nodes);
    for (guint i = 0; i < snapshot->matches->len; i++) {
        VsClassMatch *match = snapshot->matches->pdata[i];

        name_match(match);
        if (match->reason && snapshot->shared_classes < VS_MAX_SHARED_CLASSES)
            share(match, snapshot->shared_classes++);
    }
}
