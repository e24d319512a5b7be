"""This package computes with polynomials, ideals and Gröbner bases."""
