"""The CV page as a typeset PDF."""
