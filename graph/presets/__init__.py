"""What stands behind each node. A preset is one file."""
