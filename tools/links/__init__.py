"""From a link, or a saved page, to its article."""
