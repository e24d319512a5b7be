"""Runs the workflow, repairs its shards and publishes them as a census."""
