"""What a question means before anything is searched: its language, whether to refuse it, and what it asks for."""

from assistant.questions.intent import Reading, read, warm_up
from assistant.questions.owner_and_titles import Context

__all__ = ["Context", "Reading", "read", "warm_up"]
