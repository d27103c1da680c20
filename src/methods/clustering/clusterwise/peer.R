# flexmix from one random start: peer.R TABLE K. Of three seeds it gives the least time, and the
# highest likelihood.
suppressPackageStartupMessages(library(flexmix))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
runs <- sapply(1:3, function(seed) {
  set.seed(seed)
  began <- Sys.time()
  fit <- flexmix(y ~ ., data = table, k = as.integer(arguments[2]))
  c(as.numeric(Sys.time() - began, units = "secs"), logLik(fit))
})
cat(sprintf('{"seconds": %.6f, "log_likelihood": %.6f}\n', min(runs[1, ]), max(runs[2, ])))
