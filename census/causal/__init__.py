"""This package says how a model's diagram lets its effects be estimated: by regression, adjustment or instruments."""
