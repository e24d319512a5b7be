"""This package decides which models are the same, and which contain which."""
