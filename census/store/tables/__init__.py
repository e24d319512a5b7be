"""The schema: every table and view, a module for each group."""
