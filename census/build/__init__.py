"""This package runs the workflow, repairs its shards and publishes them as a census."""
