"""A report in words, Markdown and ClaimReview, and answers to follow-ups."""
