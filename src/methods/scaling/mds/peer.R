# One start of vegan's monoMDS, with primary ties. Arguments: a matrix as CSV, and the start.
arguments <- commandArgs(trailingOnly = TRUE)
dissimilarities <- as.dist(as.matrix(read.csv(arguments[1], row.names = 1)))
invisible(loadNamespace("vegan"))
set.seed(1)
seconds <- system.time(
  fit <- if (arguments[2] == "classical") {
    vegan::monoMDS(dissimilarities, cmdscale(dissimilarities), k = 2)
  } else {
    vegan::monoMDS(dissimilarities, k = 2)
  }
)[["elapsed"]]
cat(sprintf('{"seconds": %f, "loss": %.12g}\n', seconds, fit$stress))
