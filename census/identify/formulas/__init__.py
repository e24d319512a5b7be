"""Formulas for the parameters of a model, in its covariances."""
