# bayesm's rhierLinearMixture: peer.R TABLE K. It gets the better of its default priors and ours,
# judged by the least effective sample size of the market's mean slopes.
suppressPackageStartupMessages({
  library(bayesm)
  library(coda)
})
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
k <- as.integer(arguments[2])
regdata <- lapply(split(table, table$respondent), function(rows) {
  list(y = rows$rating, X = cbind(1, as.matrix(rows[grep("^x", names(rows))])))
})
p <- ncol(regdata[[1]]$X)
scaled <- list(ncomp = k, nu = p + 5, V = diag(p) * var(table$rating) / p)
runs <- sapply(list(list(ncomp = k), scaled), function(prior) {
  set.seed(1)
  began <- Sys.time()
  capture.output(
    fit <- rhierLinearMixture(list(regdata = regdata), prior, list(R = 2200, nprint = 0))
  )
  seconds <- as.numeric(Sys.time() - began, units = "secs")
  market <- t(sapply(201:2200, function(draw) {
    sapply(fit$nmix$compdraw[[draw]], `[[`, "mu") %*% fit$nmix$probdraw[draw, ]
  }))
  c(seconds, min(effectiveSize(market[, -1])))
})
best <- runs[, which.max(runs[2, ] / runs[1, ])]
cat(sprintf('{"seconds": %.6f, "market_effective_size": %.1f}\n', best[1], best[2]))
