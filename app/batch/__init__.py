"""`dkfnd batch`: a file of items in, a report for each out, and nothing lost on the way."""
