"""The user's labelled examples: where they are kept, and what is learnt from them."""
