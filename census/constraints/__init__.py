"""This package finds the constraints of a model and explains them by its graph."""
