\name{manyway_result}
\alias{manyway_result}
\alias{mw_save}
\alias{mw_load}
\alias{predict.manyway_result}
\alias{fitted.manyway_result}
\alias{plot.manyway_result}
\alias{print.manyway_result}
\alias{summary.manyway_result}
\alias{print.summary.manyway_result}
\alias{as.hclust.manyway_result}
\title{The Result of a Method}
\description{
A list with \code{statistics} (named figures), \code{tables} (data frames, the CSV files of a result
folder), \code{warnings}, \code{findings} and \code{procedure} (sentences), \code{options},
\code{roles} (the columns that played each) and \code{seconds}. It can be kept with \code{saveRDS}.
}
\usage{
mw_save(result, folder, force = FALSE, report = TRUE)
mw_load(folder)
\method{predict}{manyway_result}(object, newdata, ...)
\method{fitted}{manyway_result}(object, ...)
\method{plot}{manyway_result}(x, which = NULL, ...)
\method{print}{manyway_result}(x, ...)
\method{summary}{manyway_result}(object, ...)
\method{as.hclust}{manyway_result}(x, ...)
}
\arguments{
\item{result, object, x}{A result.}
\item{folder}{A result folder, which the command and the Python package also open.}
\item{force}{Whether to replace an earlier result in that folder.}
\item{report}{Whether to write \file{report.html}.}
\item{newdata}{New data, in any form that the method takes.}
\item{which}{The positions of the charts to draw; by default all.}
\item{...}{For \code{predict}, the options of \command{manyway predict}.}
}
\value{
\code{mw_load} and \code{predict} give a result, and \code{mw_save} gives the folder.

\code{fitted} gives the array that a sum of components rebuilds (after any centring and scaling), or
else each row's prediction, or its cluster, or the table of the rows' components or positions. For
this, the result of a method with a \code{target} keeps its data, as \code{lm} does.
}
\examples{
file <- system.file("extdata", "fluorescence.csv", package = "manyway")
spectra <- xtabs(value ~ ., read.csv(file))
result <- mw_parafac(spectra, rank = 3)
summary(result)
dim(fitted(result))
predict(result, spectra[1:2, , ])$tables[[1]]

folder <- mw_save(result, tempfile())
mw_load(folder)$statistics$fit
unlink(folder, recursive = TRUE)
}
