# R's ca in two dimensions: peer.R TABLE COORDINATES. It writes the rows' principal coordinates, and
# then the columns'.
suppressPackageStartupMessages(library(ca))
arguments <- commandArgs(trailingOnly = TRUE)
counts <- as.matrix(read.csv(arguments[1], row.names = 1))
seconds <- Inf
for (run in 1:2) {
  began <- Sys.time()
  fit <- ca(counts, nd = 2)
  seconds <- min(seconds, as.numeric(Sys.time() - began, units = "secs"))
}
principal <- rbind(fit$rowcoord, fit$colcoord) %*% diag(fit$sv[1:2])
write.csv(principal, arguments[2], row.names = FALSE)
cat(sprintf('{"seconds": %.6f}\n', seconds))
