# Times calls from R, for bench.py.
library(manyway)

# The call with the median excess over its time in C.
measure <- function(call) {
  times <- replicate(9L, {
    started <- Sys.time()
    result <- suppressWarnings(call())
    c(as.numeric(Sys.time() - started, units = "secs"), result$seconds)
  }, simplify = FALSE)
  times[[order(vapply(times, function(pair) pair[1L] - pair[2L], 0))[5L]]]
}

zoo <- read.csv(file.path(commandArgs(TRUE), "zoo.csv"))
survey <- read.csv(file.path(commandArgs(TRUE), "spi_survey.csv"))
cube <- array(sin(seq_len(1e6)), c(100, 100, 100))
small <- cube[1:5, 1:5, 1:5]
jobs <- list(
  "hiclas, frame" = measure(function() mw_hiclas(zoo, 3, threads = 1, seed = 1)),
  "tsom, frame" = measure(function() mw_tsom(survey, group = "group", threads = 1, seed = 1)),
  "parafac, small" = measure(function() mw_parafac(small, 1, threads = 1, seed = 1)),
  "parafac, 100^3" = measure(function() mw_parafac(cube, 2, threads = 1, seed = 1))
)
cat("{", toString(sprintf("\"%s\": [%s]", names(jobs), vapply(jobs, toString, ""))), "}\n")
