"""The census on disk: schema, Parquet files, manifest and views."""
