"""Django's PostgreSQL backend, made to fail fast while the server is dead or hung, and to recover at once."""
