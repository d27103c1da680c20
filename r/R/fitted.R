# What a model says of the data that it was fitted to.

# A mode without components is unreduced, and the core names its levels.
components_of <- function(result, mode) {
  table <- result$tables[[paste0("components-", mode)]]
  if (!is.null(table)) {
    return(`rownames<-`(as.matrix(table[-1L]), table$label))
  }
  levels <- unique(result$tables$core[[mode]])
  `rownames<-`(diag(length(levels)), levels)
}

# Without a table `core`, each component meets only itself.
core_of <- function(cells, ranks) {
  core <- array(0, ranks)
  if (is.null(cells)) {
    core[matrix(seq_len(ranks[1L]), ranks[1L], length(ranks))] <- 1
  } else {
    position <- function(column) if (is.numeric(column)) column else match(column, unique(column))
    core[do.call(cbind, lapply(cells[seq_along(ranks)], position))] <- cells$value
  }
  core
}

# Each product expands the leading mode, and moves it to the back.
sum_of_components <- function(result) {
  core <- result$tables$core
  modes <- grep("^(components-|mode)", names(if (is.null(core)) result$tables else core))
  components <- lapply(seq_along(modes), components_of, result = result)
  cells <- core_of(core, vapply(components, ncol, 0L))
  for (component in components) cells <- crossprod(matrix(cells, ncol(component)), t(component))
  labels <- lapply(components, rownames)
  if (length(result$roles$modes) == length(labels)) names(labels) <- result$roles$modes
  array(cells, lengths(labels, use.names = FALSE), labels)
}

fitted.manyway_result <- function(object, ...) {
  if ("sums_components" %in% purposes[[object$method]] && is.null(object$tables$predictions)) {
    return(sum_of_components(object))
  }
  tables <- object$tables
  if (!is.null(attr(object, "data"))) tables <- predict(object, attr(object, "data"))$tables
  if (!is.null(tables$predictions$prediction)) {
    stats::setNames(tables$predictions$prediction, tables$predictions$label)
  } else if (!is.null(tables$clusters)) {
    stats::setNames(tables$clusters$cluster, tables$clusters$label)
  } else {
    tables[[c(intersect("components-1", names(tables)), names(tables))[1L]]]
  }
}
