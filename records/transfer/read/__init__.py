"""From the files of a site to entries, with nothing stored yet."""
