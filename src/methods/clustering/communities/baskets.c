/* The co-occurrence graph: products are joined by the orders that hold both. */
#include <math.h>

#include "core/result.h"
#include "methods/clustering/communities/input.h"
#include "methods/clustering/communities/partition.h"
#include "methods/clustering/communities/tally.h"

/* Of products within one order, summed over the orders: about a minute's work. */
static const double MOST_PAIRS = 2e10;

typedef struct baskets {
    mw_factor order, product;
    mw_members contents; /* each order's distinct products */
    mw_members holders;  /* each product's distinct orders */
} baskets;

/* For each level of `owner`, the distinct levels of `item` that share a row with it. */
static mw_status list_distinct(mw_run *run, const mw_factor *owner, const mw_factor *item,
                               size_t n_rows, mw_members *lists)
{
    const int32_t n_owners = (int32_t)owner->levels.count;
    int32_t *last_owner; /* from 1 */
    MW_TRY(mw_list_members(run, owner->codes, (int32_t)n_rows, n_owners, lists));
    MW_NEW(run, last_owner, item->levels.count);
    int32_t count = 0;
    for (int32_t o = 0, at = 0; o < n_owners; o++) {
        for (; at < lists->start[o + 1]; at++) {
            const int32_t code = item->codes[lists->vertex[at]];
            lists->vertex[count] = code;
            count += last_owner[code] != o + 1;
            last_owner[code] = o + 1;
        }
        lists->start[o + 1] = count;
    }
    return MW_OK;
}

static double list_length(mw_members lists, int32_t owner)
{
    return lists.start[owner + 1] - lists.start[owner];
}

static mw_status check_sizes(mw_run *run, const mw_data *data, const baskets *b)
{
    double n_pairs = 0.0;
    int32_t largest = 0;
    for (int32_t o = 0; o < (int32_t)b->order.levels.count; o++) {
        const double size = list_length(b->contents, o);
        n_pairs += size * (size - 1.0) / 2.0;
        largest = size > list_length(b->contents, largest) ? o : largest;
    }
    const double most = list_length(b->contents, largest);
    if (n_pairs == 0.0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: no basket holds two different products, so the graph has no edges. "
                       "--baskets takes the basket's column first",
                       mw_source_name(data));
    if (n_pairs > MOST_PAIRS || most * (most - 1.0) / 2.0 > MW_MAX_EDGES)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s: the baskets hold %.0f pairs of products, which is past the limit; "
            "\"%.100s\" alone has %.0f products. Leave out the largest (--where), or use "
            "--bipartite instead",
            mw_source_name(data), n_pairs, b->order.levels.text[largest], most);
    return MW_OK;
}

/* Counts the orders that hold both `product` and each later one. */
static size_t tally_companions(const baskets *b, int32_t product, mw_link_tally tally)
{
    size_t count = 0;
    for (int32_t i = b->holders.start[product]; i < b->holders.start[product + 1]; i++) {
        const int32_t order = b->holders.vertex[i];
        for (int32_t j = b->contents.start[order]; j < b->contents.start[order + 1]; j++)
            if (b->contents.vertex[j] > product)
                count = mw_tally_link(tally, count, b->contents.vertex[j], 1);
    }
    return count;
}

static mw_status join_products(mw_run *run, const baskets *b, bool by_cosine, mw_graph *graph)
{
    const int32_t n = (int32_t)b->product.levels.count;
    mw_edge_buffer buffer = {0};
    mw_link_tally tally;
    MW_TRY(mw_new_link_tally(run, n, &tally));
    for (int32_t product = 0; product < n; product++) {
        const size_t count = tally_companions(b, product, tally);
        for (size_t i = 0; i < count; i++) {
            const int32_t other = tally.touched[i];
            double weight = (double)tally.link[other];
            if (by_cosine)
                weight /= sqrt(list_length(b->holders, product) * list_length(b->holders, other));
            tally.link[other] = 0;
            MW_TRY(mw_append_edge(run, &buffer, product, other, weight));
        }
        MW_TRY(mw_poll(run));
    }
    *graph = (mw_graph){.n_vertices = (size_t)n, .labels = b->product.levels};
    mw_adopt_edges(&buffer, graph);
    return MW_OK;
}

mw_status mw_basket_edges(mw_run *run, const mw_data *data, const mw_communities_options *options,
                          mw_edges *edges)
{
    const mw_data *table;
    mw_column_list columns;
    MW_TRY(mw_as_table(run, data, &table));
    MW_TRY(mw_require_cells(run, table));
    MW_TRY(mw_find_columns(run, table, "baskets", options->baskets, &columns));
    if (columns.count != 2)
        return mw_fail(run, MW_BAD_USAGE,
                       "--baskets takes two columns, the basket's and the product's, such as "
                       "order,product");
    MW_TRY(mw_record_role(run, "baskets", MW_LABELS_OF(columns.column[0]->name)));
    MW_TRY(mw_record_role(run, "products", MW_LABELS_OF(columns.column[1]->name)));

    baskets b;
    MW_TRY(mw_label_column(run, table, columns.column[0], &b.order));
    MW_TRY(mw_label_column(run, table, columns.column[1], &b.product));
    MW_TRY(list_distinct(run, &b.order, &b.product, table->table.n_rows, &b.contents));
    MW_TRY(list_distinct(run, &b.product, &b.order, table->table.n_rows, &b.holders));
    MW_TRY(check_sizes(run, data, &b));
    const bool by_cosine = options->weighting == MW_BASKETS_BY_COSINE;
    MW_TRY(join_products(run, &b, by_cosine, &edges->graph));
    MW_TRY(mw_add_count(run, "baskets", b.order.levels.count));
    return mw_add_procedure(run,
                            "Two products were joined by the number of the %zu baskets that hold "
                            "both%s; a product counts once in a basket.",
                            b.order.levels.count,
                            by_cosine ? ", divided by the geometric mean of the numbers that hold "
                                        "each (the cosine)"
                                      : "");
}
