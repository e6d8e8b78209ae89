"""Imports that the admin asks for and a worker runs."""
