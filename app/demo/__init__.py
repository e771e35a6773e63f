"""The demo. Its items, examples, documents and graph are model-written, and all about an invented country."""
