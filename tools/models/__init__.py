"""Loading and running encoders and the parser."""
