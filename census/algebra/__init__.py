"""Polynomials, ideals and Gröbner bases."""
