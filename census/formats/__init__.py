"""This package reads a model from the text of any format, writes it for other tools, and draws it."""
