# Reads a JSON list of models, and writes the graph of each as sem() sets it up.
suppressMessages(library(lavaan))
graph_of <- function(model) {
  names <- lavNames(lavParseModelString(model), "ov")
  sigma <- diag(length(names))
  dimnames(sigma) <- list(names, names)
  table <- parTable(sem(model, sample.cov = sigma, sample.mean = rep(0, length(names)), sample.nobs = 100,
                        do.fit = FALSE, start = "simple", se = "none", test = "none", h1 = FALSE, baseline = FALSE))
  # Covariances of predictors are not free, but take their sample values.
  edges <- table[(table$free > 0 | table$exo == 1) & table$lhs != table$rhs, ]
  list(nodes = names,
       directed = unname(as.matrix(edges[edges$op == "~", c("rhs", "lhs")])),
       bidirected = unname(as.matrix(edges[edges$op == "~~", c("lhs", "rhs")])))
}
models <- jsonlite::fromJSON(paste(readLines(file("stdin"), warn = FALSE), collapse = ""))
cat(jsonlite::toJSON(lapply(models, function(model) suppressWarnings(graph_of(model)))))
