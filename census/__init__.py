"""A census of linear structural equation models."""
