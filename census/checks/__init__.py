"""Each module here checks one group of tables for `census verify`."""
