"""This package builds the typed results of lookups and the tools. `render` puts them into words."""
