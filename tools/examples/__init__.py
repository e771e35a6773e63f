"""Banks of labelled examples, and an item's neighbours among them."""
