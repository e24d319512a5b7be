"""Run the `census` command, as `python -m census`."""

from census.cli.app import main

main()
