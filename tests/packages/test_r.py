from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

SURVEY = """
survey <- read.csv("examples/spi_survey.csv")[1:300, 1:14]
small_map <- function(data, ...) {
  mw_tsom(data, member_map = c(5, 4), item_map = "3x3", epochs = 5, ...)
}
"""


def test_arrays_keep_their_dimnames_and_gaps(rscript):
    rscript("""
spectra <- unclass(xtabs(value ~ ., read.csv("examples/fluorescence.csv")))
spectra[2, 3, 4] <- NA
for (result in list(mw_parafac(spectra, 2), mw_tucker(spectra, c(2, 3, 2)),
                    mw_tucker(spectra, c(2, 2, 0)))) {
  stopifnot(
    result$statistics$missing_cells == 1,
    identical(unname(dimnames(fitted(result))), unname(dimnames(spectra))),
    all.equal(sum((spectra - fitted(result))^2, na.rm = TRUE), result$statistics$loss)
  )
}
stopifnot(nrow(mw_parafac(spectra, rank = 1:3, starts = 1)$tables$selection) == 3)
""")


def test_frames_keep_factors_row_names_and_any_script(rscript):
    rscript(
        SURVEY
        + """
plain <- small_map(survey, group = "group", seed = 1)
typed <- data.frame(survey[-1], row.names = paste0("\\u00e9\\u4eba", survey[[1]]))
typed$group <- factor(typed$group, c("unused", rev(unique(typed$group))))
other <- small_map(typed, group = "group", seed = 1)
stopifnot(
  identical(other$tables$groups, plain$tables$groups),
  identical(other$tables$members$label, rownames(typed)),
  identical(other$tables$members$x, plain$tables$members$x)
)
"""
    )


def test_columns_merge_encodings_and_outlive_their_result(rscript):
    rscript("""
sites <- c("caf\\u00e9", iconv("caf\\u00e9", "UTF-8", "latin1"), "bar", "", NA, "bar", "pub")
visits <- data.frame(site = rep(sites, 3), stars = rep(1:3, 7))
visits <- rbind(visits[nzchar(visits$site) & !is.na(visits$site), ], list("pub", 5))
items <- mw_true_ratings(visits, group = "site", target = "stars")$tables[[1]]
invisible(gc())
stopifnot(setequal(rownames(items), c("caf\\u00e9", "bar", "pub")), nrow(items) == 3)
copy <- unserialize(serialize(items, NULL))
items$label[1] <- "changed"
items$n[1] <- 0
stopifnot(sum(copy$n) == 16, sum(items$n) == 10, anyNA(copy$beta1), !any(is.nan(copy$beta1)))
stopifnot(identical(copy$label, rownames(items)), items$label[1] == "changed")
stopifnot(identical(manyway:::coded(sites)$codes, c(0L, 0L, 1L, -1L, -1L, 1L, 2L)))
""")


def test_set_seed_governs_the_default_seed(rscript):
    rscript(
        SURVEY
        + """
seed_after <- function(seed) { set.seed(seed); small_map(survey)$options$seed }
stopifnot(seed_after(1) == seed_after(1), seed_after(1) != seed_after(2))
"""
    )


def test_results_travel_by_rds_and_by_folder(rscript, manyway, tmp_path):
    rscript(SURVEY + f'saveRDS(small_map(survey), "{tmp_path}/fit.rds")')
    rscript(f"""
result <- readRDS("{tmp_path}/fit.rds")
mw_save(result, "{tmp_path}/fit")
mw_save(predict(result, read.csv("examples/spi_survey.csv")), "{tmp_path}/predicted")
stopifnot(identical(mw_load("{tmp_path}/fit")$tables, result$tables))
""")
    by_command = manyway("predict", tmp_path / "fit", "examples/spi_survey.csv").folder
    name = "predictions.csv"
    assert (by_command / name).read_text() == (tmp_path / "predicted" / name).read_text()
    assert "mw_tsom(" in (tmp_path / "fit/report.html").read_text()


def test_graphs_and_sparse_matrices_give_igraphs_modularity(rscript):
    rscript("""
graph <- igraph::make_graph("Zachary")
for (data in list(graph, igraph::as_adjacency_matrix(graph))) {
  result <- mw_communities(data)
  stopifnot(all.equal(result$statistics$modularity, igraph::modularity(graph, fitted(result))))
}
""")


def test_a_tree_is_the_one_that_hclust_builds(rscript):
    rscript("""
expected <- hclust(dist(USArrests), "ward.D2")
for (data in list(USArrests, as.matrix(USArrests))) {
  tree <- as.hclust(mw_ward(data, k = 3))
  stopifnot(
    all.equal(cophenetic(tree), cophenetic(expected), check.attributes = FALSE),
    identical(cutree(tree, 4), cutree(expected, 4)),
    identical(tree$order, order.dendrogram(as.dendrogram(tree)))
  )
}
""")


def test_errors_warnings_and_interrupts_are_conditions(rscript):
    printed = rscript(
        SURVEY
        + """
tryCatch(small_map(survey, group = "gruop"), manyway_error = conditionMessage)
tryCatch(small_map(survey, starts = 2, time_limit = 1e-9), manyway_warning = conditionMessage)
system(sprintf("sleep 0.5 && kill -INT %d", Sys.getpid()), wait = FALSE)
tryCatch(small_map(survey, starts = 1e6), interrupt = function(condition) "stopped")
"""
    )
    assert "Did you mean" in printed and "time limit" in printed and "stopped" in printed


def test_rs_own_blas_and_forks_work_beside_it(rscript):
    rscript("""
values <- array(sin(1:60000), c(30, 40, 50))
fit <- function(...) mw_tucker(values, c(2, 2, 2), seed = 1)$statistics
before <- list(svd(values[, , 1]), fit())
stopifnot(
  identical(list(svd(values[, , 1]), fit()), before),
  identical(parallel::mclapply(1:2, fit, mc.cores = 2), before[c(2, 2)])
)
""")


def test_r_cmd_check_gives_no_error_or_warning(installed, shell, tmp_path):
    installed("r")
    (package,) = ROOT.glob("build/dist/manyway_*.tar.gz")
    shell("R", "CMD", "check", "--no-manual", package, cwd=tmp_path)
    log = (tmp_path / "manyway.Rcheck/00check.log").read_text()
    assert "WARNING" not in log and "ERROR" not in log, log
