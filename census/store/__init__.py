"""This package keeps the census on disk: its schema, Parquet files, manifest and views."""
