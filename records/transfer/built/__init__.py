"""A built site: the HTML that is published, at its real addresses."""
