"""The ways in: the command line, batches, the server and the demo."""
