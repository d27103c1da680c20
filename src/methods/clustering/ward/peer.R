# fpc's bootstrap of Ward's method. Arguments: a CSV file, K and the number of replicates.
arguments <- commandArgs(trailingOnly = TRUE)
values <- as.matrix(read.csv(arguments[1], row.names = 1))
invisible(loadNamespace("fpc"))
seconds <- system.time(
  result <- fpc::clusterboot(
    values,
    B = as.integer(arguments[3]), clustermethod = fpc::hclustCBI, method = "ward.D2",
    k = as.integer(arguments[2]), scaling = FALSE, count = FALSE, seed = 1
  )
)[["elapsed"]]
cat(sprintf('{"seconds": %f, "jaccard": %f}\n', seconds, mean(result$bootmean)))
