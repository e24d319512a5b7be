"""This package estimates a model from data, by maximum likelihood."""
