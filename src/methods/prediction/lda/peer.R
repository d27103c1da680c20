# MASS's leave-one-out after each deletion: peer.R TABLE ROWS SIZES, the last two separated by
# commas. It gives the time for one subset, and each size's least and mean error. Without rows, it
# times one analysis.
library(MASS)
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
x <- as.matrix(table[names(table) != "class"])
classes <- factor(table$class)
numbers <- lapply(strsplit(arguments[-1], ","), as.integer)

error_without <- function(rows) {
  kept <- !seq_along(classes) %in% rows
  posterior <- lda(x[kept, ], classes[kept], CV = TRUE)$posterior
  mean(max.col(posterior, "first") != as.integer(classes[kept]))
}

began <- Sys.time()
errors <- if (length(numbers) == 0) {
  list(error_without(NULL))
} else {
  lapply(numbers[[2]], function(size) combn(numbers[[1]], size, error_without))
}
seconds <- as.numeric(Sys.time() - began, units = "secs") / length(unlist(errors))
by_size <- function(summary) toString(sprintf("%.15f", sapply(errors, summary)))
figures <- '{"seconds": %.9f, "least": [%s], "mean": [%s]}\n'
cat(sprintf(figures, seconds, by_size(min), by_size(mean)))
