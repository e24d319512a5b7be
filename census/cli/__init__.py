"""The `census` command."""
