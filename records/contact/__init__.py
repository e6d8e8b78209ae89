"""Messages from visitors to the owner."""
