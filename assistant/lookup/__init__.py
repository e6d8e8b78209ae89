"""Answers that are looked up in the records, with no search and no chat model. See docs/questions.md."""
