"""What an item asserts."""
