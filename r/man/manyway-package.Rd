\name{manyway-package}
\alias{manyway}
\alias{manyway-package}
\docType{package}
\title{Structure in Multiway, Relational and Categorical Data}
\description{
Each method of the \command{manyway} command is a function, with the prefix \code{mw_} and
underscores for hyphens. Each gives a \link{manyway_result}.
}
\section{Data}{
A data frame, a matrix, an array, a table, a \code{dist} object, a sparse matrix of \pkg{Matrix}, a
graph of \pkg{igraph}, or the path of any file that the command reads. Row names and dimnames become
labels, factors are categories, and \code{NA} is missing. The options on reading, such as
\code{sep} and \code{na}, apply to files alone.
}
\section{Options}{
A vector lists columns or sizes: \code{columns = c("q1:q40", "age")}, \code{rank = c(3, 2, 2)}. A run
of integers is a range of sizes to choose from: \code{rank = 1:6}, or \code{rank = list(1:3, 1:3, 2)}.
\code{target} is a column's name, or a vector with a value for each row.
}
\section{Conditions}{
Bad input raises an error of class \code{manyway_error}, with the command's message. A result's
warnings have the class \code{manyway_warning}.
}
\keyword{package}
