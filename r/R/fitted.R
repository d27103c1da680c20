# What a model says of the data that it was fitted to.

components_of <- function(result) {
  tables <- result$tables[startsWith(names(result$tables), "components-")]
  lapply(tables, function(table) `rownames<-`(as.matrix(table[-1L]), table$label))
}

# Without a table `core`, each component meets only itself.
core_of <- function(result, ranks) {
  core <- array(0, ranks)
  cells <- result$tables$core
  if (is.null(cells)) {
    core[matrix(seq_len(ranks[1L]), ranks[1L], length(ranks))] <- 1
  } else {
    core[as.matrix(cells[seq_along(ranks)])] <- cells$value
  }
  core
}

# Each product expands the leading mode, and moves it to the back.
sum_of_components <- function(result) {
  components <- unname(components_of(result))
  cells <- core_of(result, vapply(components, ncol, 0L))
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
