# A peer's mixture for a wide table of series: peer.R flexmix|mclust TABLE K
arguments <- commandArgs(trailingOnly = TRUE)
values <- as.matrix(read.csv(arguments[2], row.names = 1))
k <- as.integer(arguments[3])
set.seed(1)

# Cubic means and a variance for each class, from a k-means partition.
by_flexmix <- function() {
  rows <- data.frame(y = c(values), t = c(col(values)) / ncol(values), id = c(row(values)))
  function() {
    start <- kmeans(values, k)$cluster[rows$id]
    flexmix::flexmix(y ~ t + I(t^2) + I(t^3) | id, data = rows, cluster = start)@logLik
  }
}

# Free means and one variance.
by_mclust <- function() {
  function() mclust::meEII(values, mclust::unmap(kmeans(values, k)$cluster))$loglik
}

suppressMessages(library(arguments[1], character.only = TRUE))
fit <- if (arguments[1] == "flexmix") by_flexmix() else by_mclust()
invisible(fit()) # which also loads what R loads lazily
set.seed(1)
started <- Sys.time()
log_likelihood <- fit()
seconds <- as.numeric(Sys.time() - started, units = "secs")
cat(sprintf('{"seconds": %g, "log_likelihood": %.6f}\n', seconds, log_likelihood))
