# Base graphics for the shared views that docs/reports.md describes.

most_labels <- 40L
most_in_legend <- 12L
most_vertices <- 400L

colours_for <- function(count) {
  palette <- unname(grDevices::palette.colors(palette = "Okabe-Ito"))
  rep_len(palette[c(6, 2, 4, 7, 8, 3, 9, 1)], count)
}

add_legend <- function(names, ...) {
  if (length(names) > 1L && length(names) <= most_in_legend) {
    graphics::legend("topright", legend = names, bty = "n", cex = 0.8, ...)
  }
}

# The columns that a setting lists.
listed <- function(view, setting) {
  items <- unlist(strsplit(as.character(view$settings[[setting]]), "(?<!\\\\),", perl = TRUE))
  columns <- names(view$tables[[1L]])
  unlist(lapply(gsub("\\,", ",", items, fixed = TRUE), function(item) {
    columns[columns == item | (endsWith(item, "*") & startsWith(columns, sub("\\*$", "", item)))]
  }))
}

listed_or_numeric <- function(view, setting, but = NULL) {
  columns <- listed(view, setting)
  if (length(columns) > 0L) columns else setdiff(names(Filter(is.numeric, view$tables[[1L]])), but)
}

labels_of <- function(view) {
  table <- view$tables[[1L]]
  table[[c(listed(view, "label"), intersect("label", names(table)), names(table))[1L]]]
}

axis_title <- function(view, axis, default) c(view$settings[[paste0(axis, "-title")]], default)[1L]

draw_points <- function(view, asp = NA) {
  x <- listed_or_numeric(view, "x")[1L]
  y <- c(listed_or_numeric(view, "y", but = x), x)[1L]
  tables <- Filter(function(table) all(c(x, y) %in% names(table)), view$tables)
  tables[view$settings$curves] <- NULL
  stacked <- function(column) unlist(lapply(tables, `[[`, column), use.names = FALSE)
  groups <- rep(names(tables), vapply(tables, nrow, 0L))
  colour <- if (length(listed(view, "color")) > 0L) stacked(listed(view, "color")[1L])
  if (length(colour) == length(groups)) groups <- colour
  is_gradient <- is.numeric(groups) && length(unique(groups)) > 20L
  groups <- if (is_gradient) cut(groups, 5L) else factor(groups)
  colours <- if (is_gradient) grDevices::hcl.colors(5L) else colours_for(nlevels(groups))
  n_alike <- stats::ave(seq_along(groups), paste(stacked(x), stacked(y)), FUN = length)
  plot(stacked(x), stacked(y),
    cex = sqrt(n_alike / max(1, n_alike / 6)), # points that coincide make a larger one
    asp = asp, pch = 20, col = colours[groups],
    xlab = axis_title(view, "x", x), ylab = axis_title(view, "y", y)
  )
  for (table in tables) {
    if (nrow(table) <= most_labels && !is.null(table$label)) {
      graphics::text(table[[x]], table[[y]], table$label, pos = 3, cex = 0.7, xpd = NA)
    }
  }
  add_legend(levels(groups), col = colours, pch = 20)
}

draw_map <- function(view) draw_points(view, asp = 1)

draw_curves <- function(xs, ys, x_title, y_title) {
  colours <- colours_for(length(ys))
  plot(range(xs, na.rm = TRUE), range(ys, na.rm = TRUE), type = "n", xlab = x_title, ylab = y_title)
  for (i in seq_along(ys)) {
    type <- if (length(xs[[i]]) <= most_labels) "o" else "l"
    graphics::lines(sort(xs[[i]]), ys[[i]][order(xs[[i]])], type = type, col = colours[i], pch = 20)
  }
  add_legend(names(ys), col = colours, lty = 1)
}

draw_lines <- function(view, y = listed_or_numeric(view, "y", but = x)) {
  table <- view$tables[[1L]]
  x <- c(listed(view, "x"), names(table))[1L]
  series <- c(listed(view, "series"), listed(view, "color"))
  positions <- xtfrm(table[[x]])
  has_series <- length(series) > 0L
  draw_curves(
    if (has_series) split(positions, table[[series[1L]]]) else rep(list(positions), length(y)),
    if (has_series) split(table[[y[1L]]], table[[series[1L]]]) else as.list(table[y]),
    axis_title(view, "x", x), axis_title(view, "y", if (length(y) == 1L) y else "")
  )
}

draw_selection <- function(view) draw_lines(view, c(listed(view, "y"), "loss")[1L])

draw_starts <- function(view) {
  y <- c(listed(view, "y"), "loss")[1L]
  plot(view$tables[[1L]][[y]], pch = 20, col = colours_for(1L), xlab = "start", ylab = y)
}

# Runs `draw` with a left margin that has room for the labels.
with_room_for <- function(labels, draw) {
  inches <- graphics::par("mai")
  widest <- max(graphics::strwidth(labels, "inches", cex = 0.7))
  inches[2L] <- min(widest + 0.3, graphics::par("fin")[1L] / 2)
  previous <- graphics::par("mar")
  graphics::par(mai = inches)
  on.exit(graphics::par(mar = previous))
  draw()
}

draw_bars <- function(view, columns = listed_or_numeric(view, "value")) {
  values <- as.matrix(view$tables[[1L]][columns])
  shown <- rev(sort(utils::head(order(-apply(abs(values), 1L, max)), most_labels)))
  colours <- colours_for(length(columns))
  with_room_for(labels_of(view)[shown], function() {
    graphics::barplot(t(values[shown, , drop = FALSE]),
      names.arg = labels_of(view)[shown], beside = TRUE, horiz = TRUE, las = 1, col = colours,
      border = NA, cex.names = 0.7, xlab = axis_title(view, "x", ""),
      xlim = range(0, values, if (length(columns) > 1L) 1.4 * max(abs(values)), na.rm = TRUE)
    )
    add_legend(columns, fill = colours)
  })
}

draw_loadings <- function(view) {
  columns <- listed_or_numeric(view, "columns")
  positions <- suppressWarnings(as.numeric(labels_of(view)))
  if (anyNA(positions) || length(positions) <= 8L) {
    return(draw_bars(view, columns))
  }
  draw_curves(
    rep(list(positions), length(columns)), as.list(view$tables[[1L]][columns]),
    axis_title(view, "x", ""), axis_title(view, "y", "")
  )
}

heatmap_values <- function(view) {
  table <- view$tables[[1L]]
  if (is.null(view$settings$value)) {
    values <- as.matrix(table[listed_or_numeric(view, "columns")])
    return(`rownames<-`(values, labels_of(view)))
  }
  tapply(xtfrm(table[[view$settings$value]]), table[unlist(view$settings[c("y", "x")])], mean)
}

draw_heatmap <- function(view) {
  values <- heatmap_values(view)
  values <- values[rev(seq_len(nrow(values))), , drop = FALSE]
  limits <- range(values, na.rm = TRUE)
  has_both_signs <- prod(limits) < 0
  with_room_for(rownames(values), function() {
    graphics::image(seq_len(ncol(values)), seq_len(nrow(values)), t(values),
      zlim = if (has_both_signs) c(-1, 1) * max(abs(limits)) else limits,
      col = grDevices::hcl.colors(32L, if (has_both_signs) "RdBu" else "Blues", rev = TRUE),
      axes = FALSE, xlab = "", ylab = ""
    )
    graphics::axis(1L, seq_len(ncol(values)), colnames(values), FALSE, las = 2, cex.axis = 0.7)
    graphics::axis(2L, seq_len(nrow(values)), rownames(values), FALSE, las = 2, cex.axis = 0.7)
  })
}

draw_histogram <- function(view) {
  value <- listed_or_numeric(view, "value")[1L]
  graphics::hist(view$tables[[1L]][[value]], main = "", xlab = value, col = colours_for(1L))
}

# The vertices stand on a circle, those of one colour together.
draw_network <- function(view) {
  view$tables[[1L]] <- vertices <- utils::head(view$tables[[1L]], most_vertices)
  edges <- view$tables[[2L]]
  groups <- factor(vertices[[c(listed(view, "color"), names(vertices))[1L]]])
  angles <- 2 * pi * rank(groups, ties.method = "first") / nrow(vertices)
  from <- angles[match(edges$from, labels_of(view))]
  to <- angles[match(edges$to, labels_of(view))]
  plot(c(-1.1, 1.1), c(-1.1, 1.1), type = "n", asp = 1, axes = FALSE, xlab = "", ylab = "")
  graphics::segments(cos(from), sin(from), cos(to), sin(to), col = "grey75")
  graphics::points(cos(angles), sin(angles), pch = 19, col = colours_for(nlevels(groups))[groups])
  if (nrow(vertices) <= most_labels) {
    graphics::text(1.1 * cos(angles), 1.1 * sin(angles), labels_of(view), cex = 0.7, xpd = NA)
  }
}

drawings <- list(
  map = draw_map, scatter = draw_points, lines = draw_lines, selection = draw_selection,
  starts = draw_starts, bars = draw_bars, loadings = draw_loadings, heatmap = draw_heatmap,
  histogram = draw_histogram, network = draw_network
)

# What can be shown of a table whose view only the report can draw.
panel_for_table <- function(name, result) {
  table <- result$tables[[name]]
  panel <- list(title = name, tables = result$tables[name])
  if (name == "linkage") {
    labels <- if (nrow(table) >= 2L * most_labels) FALSE
    c(panel, draw = function(view) plot(as.hclust(result), labels, main = "", sub = "", xlab = ""))
  } else if (startsWith(name, "components-") && !"dim1" %in% names(table)) {
    c(panel, draw = draw_heatmap)
  } else if (all(c("label", "x", "y") %in% names(table)) && !anyDuplicated(table$label)) {
    c(panel, list(settings = list(x = "x", y = "y"), draw = draw_map))
  }
}

panels_of <- function(view, kind, result) {
  view$tables <- result$tables[view$tables]
  if (!is.null(view$settings$join)) {
    view$tables[[1L]] <- utils::modifyList(view$tables[[1L]], view$tables[[view$settings$join]])
    view$tables[[view$settings$join]] <- NULL
  }
  if (kind %in% names(drawings) && length(view$tables) > 0L) {
    return(list(c(view, draw = drawings[[kind]])))
  }
  Filter(length, lapply(names(view$tables), panel_for_table, result))
}

plot.manyway_result <- function(x, which = NULL, ...) {
  panels <- do.call(c, unname(Map(panels_of, x$views, names(x$views), list(x))))
  viewed <- unlist(lapply(x$views, `[[`, "tables"))
  unviewed <- setdiff(grep("^components-", names(x$tables), value = TRUE), viewed)
  panels <- c(Filter(length, lapply(unviewed, panel_for_table, x)), panels)
  panels <- panels[!duplicated(vapply(panels, `[[`, "", "title"))]
  if (!is.null(which)) panels <- panels[which]
  if (length(panels) == 0L) {
    stop("only the report can draw this result. Use mw_save(), and open report.html", call. = FALSE)
  }
  if (length(panels) > 1L) {
    previous <- graphics::par(mfrow = c(if (length(panels) > 2L) 2L else 1L, 2L))
    was_asking <- grDevices::devAskNewPage(length(panels) > 4L && grDevices::dev.interactive())
    on.exit({
      graphics::par(previous)
      grDevices::devAskNewPage(was_asking)
    })
  }
  for (panel in panels) {
    panel$draw(panel)
    graphics::title(panel$title, cex.main = 1, font.main = 1)
  }
  invisible(x)
}
