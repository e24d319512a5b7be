"""What `census verify` checks, a module for each group of tables."""
