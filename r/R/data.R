# Data frames, arrays, sparse matrices and graphs, as the lists that src/to_c.c reads.

# In a locale that is not UTF-8, unmarked text that is valid UTF-8 came from a file as such.
as_utf8 <- function(texts) {
  texts <- as.character(texts)
  if (l10n_info()[["UTF-8"]]) {
    return(enc2utf8(texts))
  }
  needs_converting <- Encoding(texts) != "unknown" | !validUTF8(texts)
  texts[needs_converting] <- enc2utf8(texts[needs_converting])
  texts
}

coded <- function(values) {
  if (is.factor(values)) {
    result <- coded(levels(values))
    result$codes <- result$codes[as.integer(values)]
    result$codes[is.na(result$codes)] <- -1L
    return(result)
  }
  result <- .Call(C_encode_strings, values)
  is_utf8 <- !result$has_latin1 && all(validUTF8(result$levels))
  if (is_utf8) result else .Call(C_encode_strings, as_utf8(values))
}

describe_column <- function(values) {
  if (is.list(values) || is.complex(values) || NCOL(values) > 1L) {
    stop("a column of the data holds a list, a matrix or complex numbers. ",
      "Flatten it, or leave it out",
      call. = FALSE
    )
  }
  if (is.logical(values)) {
    c(list(numbers = as.double(values)), coded(as.character(values)))
  } else if (is.numeric(values)) {
    if (is.double(values) && !is.object(values)) values else as_doubles(values)
  } else {
    coded(if (is.factor(values)) values else as.character(values))
  }
}

# is.na() knows the values that SPSS declared missing, in columns that haven read.
as_doubles <- function(values) {
  numbers <- as.double(values)
  if (is.object(values)) numbers[is.na(values)] <- NA
  numbers
}

# Row names that are mere positions yield to labels in the first column, as they would in a file.
row_names_of <- function(frame) {
  names <- .row_names_info(frame, 0L)
  starts_with_text <- length(frame) > 0L && !is.numeric(frame[[1L]])
  if (is.character(names) || (.row_names_info(frame) > 0L && !starts_with_text)) {
    as_utf8(rownames(frame))
  }
}

describe_frame <- function(frame, target) {
  columns <- c(as.list(frame), if (!is.null(target)) list(target = target))
  repeated <- anyDuplicated(names(columns))
  if (repeated > 0L) {
    stop("the data have two columns named \"", names(columns)[repeated], "\". Rename one",
      call. = FALSE
    )
  }
  list(
    kind = "table", n_rows = nrow(frame), names = as_utf8(names(columns)),
    columns = lapply(columns, describe_column), row_names = row_names_of(frame)
  )
}

describe_array <- function(values) {
  if (!is.numeric(values) && !is.logical(values)) {
    stop("the data must be a data frame, a numeric matrix or array, a graph, or a file's path",
      call. = FALSE
    )
  }
  list(
    kind = "array", values = if (is.double(values)) values else as.double(values),
    extents = if (is.null(dim(values))) length(values) else dim(values),
    names = as_utf8(names(dimnames(values))), labels = lapply(dimnames(values), as_utf8)
  )
}

describe_sparse <- function(matrix, target) {
  for (form in c("dMatrix", "generalMatrix", "RsparseMatrix")) matrix <- methods::as(matrix, form)
  list(
    kind = "sparse", n_rows = nrow(matrix), n_columns = ncol(matrix), row_start = matrix@p,
    column = matrix@j, values = matrix@x, row_names = as_utf8(rownames(matrix)),
    names = as_utf8(colnames(matrix)), target = if (!is.null(target)) as.double(target)
  )
}

describe_graph <- function(graph) {
  ends <- igraph::as_edgelist(graph, names = FALSE)
  weights <- igraph::edge_attr(graph, "weight")
  list(
    kind = "graph", n_vertices = igraph::vcount(graph), from = as.integer(ends[, 1L] - 1L),
    to = as.integer(ends[, 2L] - 1L), weights = if (!is.null(weights)) as.double(weights),
    labels = as_utf8(igraph::vertex_attr(graph, "name")), directed = igraph::is_directed(graph)
  )
}

matrix_as_frame <- function(values) {
  if (is.null(colnames(values))) colnames(values) <- seq_len(ncol(values))
  as.data.frame(unclass(values))
}

describe_matrix <- function(values, target) {
  if (is.matrix(values) && (is.character(values) || !is.null(target))) {
    describe_frame(matrix_as_frame(values), target)
  } else {
    describe_array(values)
  }
}

describe <- function(data, target = NULL) {
  if (!is.null(target) && length(target) != NROW(data)) {
    stop("the target needs a value for each of the ", NROW(data), " rows", call. = FALSE)
  }
  if (is.data.frame(data)) {
    describe_frame(data, target)
  } else if (inherits(data, "igraph")) {
    describe_graph(data)
  } else if (isS4(data) && methods::is(data, "sparseMatrix")) {
    describe_sparse(data, target)
  } else {
    describe_matrix(if (isS4(data) || inherits(data, "dist")) as.matrix(data) else data, target)
  }
}
