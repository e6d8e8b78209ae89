"""The mail that tells the owner what happened in a week."""
