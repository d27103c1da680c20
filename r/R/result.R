# What every method returns: see man/manyway_result.Rd.

new_result <- function(handle, call = NULL) {
  result <- .Call(C_from_handle, handle)
  result$call <- call
  result$handle <- handle
  class(result) <- "manyway_result"
  result
}

mw_load <- function(folder) new_result(checked(.Call(C_load, path.expand(folder))))

# Data that were put into the call by value, as do.call() does, stay out of the report.
describe_call <- function(call) {
  if (is.function(call[[1L]])) call[[1L]] <- quote(method)
  for (name in setdiff(names(call), "")) {
    if (!is.language(call[[name]]) && utils::object.size(call[[name]]) > 1000) {
      call[[name]] <- as.name(name)
    }
  }
  as_utf8(deparse1(call))
}

mw_save <- function(result, folder, force = FALSE, report = TRUE) {
  command <- if (!is.null(result$call)) describe_call(result$call)
  folder <- path.expand(folder)
  checked(.Call(C_save, result$handle, folder, force, report, command, attr(result, "input")))
  invisible(folder)
}

handle_to_files <- function(handle) {
  folder <- mw_save(list(handle = handle), tempfile(), report = FALSE)
  on.exit(unlink(folder, recursive = TRUE))
  names <- c("summary.json", file.path("model", list.files(file.path(folder, "model"))))
  paths <- stats::setNames(file.path(folder, names), names)
  lapply(paths, function(path) readBin(path, "raw", file.size(path)))
}

files_to_handle <- function(files) {
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE))
  dir.create(file.path(folder, "model"), recursive = TRUE)
  for (name in names(files)) writeBin(files[[name]], file.path(folder, name))
  checked(.Call(C_load, folder))
}

predict.manyway_result <- function(object, newdata, ...) {
  compute(object$handle, newdata, list(...), match.call())
}

print_sentences <- function(sentences, prefix = "") {
  if (length(sentences) > 0L) writeLines(c("", strwrap(paste0(prefix, sentences))))
}

print.manyway_result <- function(x, ...) {
  cat("manyway ", x$method, "\n", sep = "")
  print_sentences(x$findings)
  figures <- vapply(x$statistics, format, "")
  writeLines(c("", paste(" ", format(names(figures)), figures)))
  print_sentences(x$warnings, "Warning: ")
  print_sentences(toString(names(x$tables)), "Tables: ")
  invisible(x)
}

summary.manyway_result <- function(object, ...) {
  structure(unclass(object), class = "summary.manyway_result")
}

print.summary.manyway_result <- function(x, ...) {
  print.manyway_result(x)
  print_sentences(paste(x$procedure, collapse = " "))
  for (name in names(x$tables)) {
    cat("\n", name, " (", nrow(x$tables[[name]]), " rows)\n", sep = "")
    print(utils::head(x$tables[[name]]), row.names = FALSE)
  }
  invisible(x)
}

# The table `linkage` numbers leaves from 0 and then the merges, as SciPy does.
as.hclust.manyway_result <- function(x, ...) {
  linkage <- x$tables$linkage
  if (is.null(linkage)) stop(x$method, " gives no tree", call. = FALSE)
  n_leaves <- nrow(linkage) + 1L
  nodes <- unname(as.matrix(linkage[c("left", "right")]))
  merge <- ifelse(nodes < n_leaves, -nodes - 1L, nodes - n_leaves + 1L)
  storage.mode(merge) <- "integer"
  structure(
    list(
      merge = merge, height = linkage$height, order = order_leaves(merge),
      labels = x$tables$clusters$label, method = x$method, call = x$call
    ),
    class = "hclust"
  )
}

order_leaves <- function(merge) {
  n_merges <- nrow(merge)
  sizes <- offsets <- integer(n_merges)
  size_of <- function(node) if (node < 0L) 1L else sizes[node]
  for (row in seq_len(n_merges)) sizes[row] <- size_of(merge[row, 1L]) + size_of(merge[row, 2L])
  leaves <- integer(n_merges + 1L)
  for (row in rev(seq_len(n_merges))) {
    offset <- offsets[row]
    for (node in merge[row, ]) {
      if (node < 0L) leaves[offset + 1L] <- -node else offsets[node] <- offset
      offset <- offset + size_of(node)
    }
  }
  leaves
}
