"""This package identifies any model: with latent variables, fixed values, equalities, means and groups."""
