class SetupError(Exception):
    """Something that the person at the terminal can mend. The message is one line and says how."""
