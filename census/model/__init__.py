"""This package holds models as users write them: variables, a table of parameters, and the moments that they imply."""
