# Times one of recosystem's epochs, net of its preparation: recosystem.R RATINGS RANK EPOCHS
arguments <- commandArgs(trailingOnly = TRUE)
ratings <- read.csv(arguments[1], colClasses = c("integer", "integer", "numeric"))
source <- recosystem::data_memory(ratings$user, ratings$item, ratings$rating)
epochs <- as.integer(arguments[3])

seconds_for <- function(niter) {
  options <- list(
    dim = as.integer(arguments[2]), niter = niter, nthread = 1, verbose = FALSE,
    costp_l2 = 0.05, costq_l2 = 0.05
  )
  system.time(recosystem::Reco()$train(source, opts = options))[["elapsed"]]
}

cat(sprintf('{"seconds": %g}\n', (seconds_for(epochs + 1) - seconds_for(1)) / epochs))
