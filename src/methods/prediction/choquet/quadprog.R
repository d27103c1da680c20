# Times the same programme in quadprog, from the criteria to the fitted scores:
# quadprog.R FILE COSTS, with the criteria (0 to 1) between an id and the score.
library(quadprog)
invisible(compiler::enableJIT(0)) # compiling would cost more than a fit
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
criteria <- as.matrix(table[, -c(1, ncol(table))])
costs <- colnames(criteria) %in% strsplit(arguments[2], ",")[[1]]
criteria[, costs] <- 1 - criteria[, costs]
n <- nrow(criteria)
m <- ncol(criteria)

# A row's integral is linear in the weights of its level sets.
level_sets <- function() {
  falling <- matrix(order(row(criteria), -criteria), n, m, byrow = TRUE)
  sorted <- matrix(criteria[c(falling)], n, m)
  steps <- cbind(1, sorted) - cbind(sorted, 0)
  subsets <- matrix(2^((falling - 1) %/% n), n, m) %*% upper.tri(diag(m), diag = TRUE)
  design <- matrix(0, n, 2^m)
  design[c(cbind(0, subsets)) * n + seq_len(n)] <- steps
  design
}

fit <- function() {
  design <- level_sets()
  bits <- rep(2^(seq_len(m) - 1), each = 2^m)
  less <- rep(seq_len(2^m) - 1, m)
  is_edge <- bitwAnd(less, bits) == 0
  index <- rbind(2, (less + bits)[is_edge] + 1, less[is_edge] + 1)
  weights <- solve.QP.compact(
    crossprod(design) + diag(1e-10, 2^m), crossprod(design, table$score),
    matrix(c(1, -1), 2, ncol(index)), index
  )$solution
  sum((table$score - design %*% weights)^2)
}

seconds <- c()
while (sum(seconds) < 0.2) {
  start <- Sys.time()
  loss <- fit()
  end <- Sys.time()
  seconds <- c(seconds, as.numeric(end) - as.numeric(start))
}
cat(sprintf('{"seconds": %g, "repeated": %g, "loss": %.15g}\n', seconds[1], min(seconds), loss))
