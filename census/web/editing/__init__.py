"""This package makes the editor's changes to a model in the text that the user wrote."""
