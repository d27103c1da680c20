# A call's arguments, as the words of a command line and the data that those name.

is_path <- function(value) is.character(value) && length(value) == 1L && is.null(dim(value))

is_range <- function(value) {
  is.integer(value) && length(value) > 1L && all(diff(value) == 1L)
}

spell_option <- function(value) {
  if (is.list(value)) {
    paste(vapply(value, spell_option, ""), collapse = ",")
  } else if (is_range(value)) {
    paste0(value[1L], ":", value[length(value)])
  } else if (is.numeric(value)) {
    paste(sprintf("%.17g", value), collapse = ",")
  } else if (length(value) > 1L) {
    paste(gsub(",", "\\,", as_utf8(value), fixed = TRUE), collapse = ",")
  } else {
    as_utf8(value)
  }
}

option_words <- function(options) {
  is_data <- lengths(lapply(options, dim)) >= 2L
  values <- names(options)
  values[!is_data] <- vapply(options[!is_data], spell_option, "")
  flags <- chartr("_", "-", sub("_$", "", names(options)))
  list(
    words = if (length(options) > 0L) paste0("--", flags, "=", values),
    data = Map(c, lapply(options[is_data], describe), source = names(options)[is_data])
  )
}

# An option that is NULL is left to its default. `target` may hold the values themselves.
make_request <- function(data, options) {
  if (is.null(data) || is_path(data)) {
    request <- option_words(options[lengths(options) > 0L])
    request$words <- c(request$words, "--", if (is_path(data)) path.expand(data))
    return(request)
  }
  target <- if (length(options[["target"]]) > 1L) options[["target"]]
  described <- c(describe(data, target), source = "the data")
  if (!is.null(target)) options$target <- if (described$kind == "table") "target"
  request <- option_words(options[lengths(options) > 0L])
  list(words = c(request$words, "--", "the data"), data = c(request$data, list(described)))
}

# Raises what src/calls.c returns in place of a value.
checked <- function(outcome) {
  if (!is.character(outcome)) {
    return(outcome)
  }
  if (!is.na(outcome)) stop(errorCondition(outcome, class = "manyway_error"))
  signalCondition(structure(list(), class = c("interrupt", "condition")))
  invokeRestart("abort")
}

# Fits the method of that name, or predicts from a handle.
compute <- function(subject, data, options, call) {
  request <- make_request(data, options)
  result <- new_result(checked(.Call(C_compute, subject, request$words, request$data)), call)
  if (is_path(data)) attr(result, "input") <- normalizePath(data, mustWork = FALSE)
  for (sentence in result$warnings) warning(warningCondition(sentence, class = "manyway_warning"))
  result
}

# The body of every method's function. The call that the report shows names the seed that was drawn.
fit_method <- function(method, call, arguments) {
  given <- setdiff(names(call)[-1L], "data")
  if (exists("seed", arguments, inherits = FALSE)) {
    given <- union(given, "seed")
    call$seed <- arguments$seed
  }
  result <- compute(method, arguments$data, mget(given, arguments), call)
  if (!is.null(result$roles$target)) attr(result, "data") <- arguments$data
  result
}
