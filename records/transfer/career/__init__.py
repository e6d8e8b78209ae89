"""A career read from any document. What it finds is a suggestion until the owner accepts it."""
