"""The paper's steps, as it describes them."""
