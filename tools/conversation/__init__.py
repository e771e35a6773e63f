"""Follow-ups on a report: what a message asks for, and the answer."""
