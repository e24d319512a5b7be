# Fits each lavaan model of a JSON file to its data, and prints estimates, standard errors and tests as JSON.
suppressPackageStartupMessages(library(lavaan))

results <- lapply(jsonlite::read_json(commandArgs(TRUE)[1]), function(job) {
  fitted <- if (is.null(job$n)) {
    lavaan(job$model, data = read.csv(job$data))
  } else {
    lavaan(job$model, sample.cov = as.matrix(read.csv(job$data, row.names = 1)), sample.nobs = job$n)
  }
  test <- lavInspect(fitted, "test")[[1]]
  list(
    converged = lavInspect(fitted, "converged"),
    parameters = parTable(fitted)[, c("lhs", "op", "rhs", "est", "se")],
    chi_square = test$stat,
    degrees_of_freedom = test$df,
    log_likelihood = as.numeric(logLik(fitted))
  )
})
cat(jsonlite::toJSON(results, digits = NA, auto_unbox = TRUE))
