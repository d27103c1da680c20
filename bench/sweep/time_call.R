# time_call.R METHOD fit|predict N INPUT... OPTION=VALUE...: seconds of each call, and of its fit.
library(manyway)

read_npy <- function(path) {
  file <- file(path, "rb")
  on.exit(close(file))
  readBin(file, "raw", 8L)
  header <- readChar(file, readBin(file, "integer", size = 2L))
  shape <- as.integer(strsplit(sub(".*[(](.*)[)].*", "\\1", header), ",")[[1L]])
  aperm(array(readBin(file, "double", prod(shape)), rev(shape)))
}

words <- commandArgs(trailingOnly = TRUE)
method <- get(paste0("mw_", chartr("-", "_", words[1L])))
paths <- words[3L + seq_len(as.integer(words[3L]))]
pairs <- words[-seq_len(3L + length(paths))]
options <- lapply(sub("^[^=]*=", "", pairs), function(value) if (value == "true") TRUE else value)
names(options) <- chartr("-", "_", sub("=.*", "", pairs))

for (path in paths) {
  data <- switch(tools::file_ext(path),
    csv = read.csv(path, check.names = FALSE, na.strings = ""),
    npy = read_npy(path),
    mtx = Matrix::readMM(path)
  )
  call <- function() do.call(method, c(list(quote(data)), options))
  if (words[2L] == "predict") {
    fitted <- suppressWarnings(call())
    call <- function() predict(fitted, data, threads = 1L)
  }
  times <- matrix(0, 0L, 2L)
  while (nrow(times) < 3L && sum(times[, 1L]) < 0.1) {
    gc()
    started <- Sys.time()
    result <- suppressWarnings(call())
    times <- rbind(times, c(as.numeric(Sys.time() - started, units = "secs"), result$seconds))
  }
  cat(times[which.min(times[, 1L] - times[, 2L]), ], "\n")
}
