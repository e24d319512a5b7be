"""This package is the `census` command."""
