"""All that is known of one graph, as data and as text."""
