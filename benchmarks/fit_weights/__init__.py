"""Refits assistant/weights.json. docs/evaluation.md has the method."""
