"""Compare two models: their equations, their nesting, and their covariance matrices over the reals."""
