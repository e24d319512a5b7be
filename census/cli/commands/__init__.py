"""Each module here is one command, which parses its arguments, calls a function and prints the result."""
