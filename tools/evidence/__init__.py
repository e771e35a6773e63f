"""What sources make of a claim."""
