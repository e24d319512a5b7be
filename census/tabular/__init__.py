"""This package is the one reader of tables and data files."""
