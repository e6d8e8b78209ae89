"""Loaded before Django's settings: gives the test run a home of its own and none of the owner's settings."""
