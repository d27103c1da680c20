/* A tree as Newick text. Under an inversion a merge is raised to its highest child, so that no
 * branch has a negative length. */
#include "methods/clustering/tree/output.h"

#include <string.h>

typedef struct newick_node {
    int32_t parent;
    double level;
} newick_node;

/* Unquoted, an underscore would read as a space. */
static char *write_label(char *at, const char *label)
{
    if (*label && !label[strcspn(label, " \t\r\n_()[]{}':;,=\"\\")])
        return stpcpy(at, label);
    *at++ = '\'';
    for (; *label; label++) {
        if (*label == '\'')
            *at++ = '\'';
        *at++ = *label;
    }
    *at++ = '\'';
    return at;
}

/* It climbs by `parent`, since a tree may be too deep for recursion. */
static char *write_tree(char *at, const mw_tree *tree, const newick_node *nodes, mw_labels leaves)
{
    const size_t n = tree->n_leaves, root = 2 * n - 2;
    for (size_t node = root;;) {
        for (; node >= n; node = tree->merges[node - n].left)
            *at++ = '(';
        at = write_label(at, leaves.text[node]);
        for (;;) {
            if (node == root)
                return stpcpy(at, ";\n");
            const size_t parent = nodes[node].parent, right = tree->merges[parent - n].right;
            const bool is_last = node == right;
            *at++ = ':';
            at += mw_format_number(nodes[parent].level - nodes[node].level, at);
            *at++ = is_last ? ')' : ',';
            node = is_last ? parent : right;
            if (!is_last)
                break;
        }
    }
}

mw_status mw_add_newick(mw_run *run, const mw_tree *tree, mw_labels leaves)
{
    const size_t mark = mw_mark(run), n = tree->n_leaves;
    newick_node *nodes;
    MW_NEW(run, nodes, 2 * n - 1);
    for (size_t m = 0; m + 1 < n; m++) {
        newick_node *left = &nodes[tree->merges[m].left], *right = &nodes[tree->merges[m].right];
        left->parent = right->parent = (int32_t)(n + m);
        nodes[n + m].level = MW_MAX(tree->merges[m].height, MW_MAX(left->level, right->level));
    }
    size_t room = 2 * n * (MW_NUMBER_TEXT_SIZE + 4);
    for (size_t leaf = 0; leaf < n; leaf++)
        room += 2 * strlen(leaves.text[leaf]);
    char *text;
    MW_NEW_UNSET(run, text, room);
    const size_t length = (size_t)(write_tree(text, tree, nodes, leaves) - text);
    MW_TRY(mw_add_part(run, &(mw_part){"newick", MW_BYTES, 1, {length}, text}));
    mw_rewind(run, mark);
    return MW_OK;
}
