"""`dkfnd serve`: the HTTP API and the chat page."""
