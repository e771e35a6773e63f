"""A report in words, Markdown and ClaimReview."""
