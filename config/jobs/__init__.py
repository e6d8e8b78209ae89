"""Long work that the admin asks for and a worker does."""
