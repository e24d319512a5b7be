"""This package writes the parameters of a mixed graph as formulas in its covariances."""
