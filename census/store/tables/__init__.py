"""Each module here defines one group of the schema's tables and views."""
