# peer.R TABLE TASK, on the columns x1, x2, ... and y. TASK is `step` for the stepwise search,
# `lmer` for the whole model with a random intercept, or `lmer-step` for a search among those.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
factors <- grep("^x", names(table), value = TRUE)
whole <- reformulate(
  c(sprintf("(%s)^2", paste(factors, collapse = " + ")), sprintf("I(%s^2)", factors)), "y"
)

fit_mixed <- function(labels, reml, ...) {
  formula <- reformulate(c(labels, "(1 | group)"), "y")
  control <- lme4::lmerControl(calc.derivs = FALSE, check.scaleX = "ignore", ...)
  suppressMessages(lme4::lmer(formula, table, REML = reml, control = control))
}

search_mixed <- function(labels) {
  aic <- AIC(fit_mixed(labels, FALSE))
  repeat {
    present <- reformulate(c("1", labels), "y")
    labels <- attr(terms(present), "term.labels")
    moves <- c(
      lapply(drop.scope(present), function(term) setdiff(labels, term)),
      lapply(add.scope(present, whole), function(term) c(labels, term))
    )
    scores <- sapply(moves, function(move) AIC(fit_mixed(move, FALSE)))
    if (min(scores) >= aic - 1e-7) {
      return(labels)
    }
    labels <- moves[[which.min(scores)]]
    aic <- min(scores)
  }
}

all_terms <- attr(terms(whole), "term.labels")
task <- switch(arguments[2],
  "step" = function() step(lm(whole, table), scope = whole, direction = "both", trace = 0),
  "lmer" = function() fit_mixed(all_terms, TRUE),
  "lmer-step" = function() fit_mixed(search_mixed(all_terms), TRUE)
)
seconds <- Inf
for (attempt in 1:3) {
  began <- Sys.time()
  fit <- task()
  seconds <- min(seconds, as.numeric(Sys.time() - began, units = "secs"))
  if (seconds > 2) break
}

figures <- c(seconds = seconds)
if (!inherits(fit, "lm")) {
  # Untimed: lme4's default tolerance leaves errors above the 1e-5 at which we compare.
  labels <- attr(terms(fit), "term.labels")
  fit <- fit_mixed(labels, TRUE, optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
  figures <- c(figures, group_sd = attr(lme4::VarCorr(fit)$group, "stddev")[[1]])
}
estimates <- coef(summary(fit))
labels <- tolower(sub("^I[(](.*)[)]$", "\\1", rownames(estimates)))
labels <- sapply(strsplit(labels, ":"), function(parts) {
  paste(parts[order(match(parts, factors))], collapse = ":")
})
figures <- c(
  figures,
  residual_sd = sigma(fit),
  setNames(estimates[, 1], paste("estimate", labels)),
  setNames(estimates[, 2], paste("standard_error", labels))
)
cat("{", paste(sprintf('"%s": %.15g', names(figures), figures), collapse = ", "), "}\n")
