"""What a message means before anything is searched: its language, whether to refuse it, and what it asks for."""

from assistant.questions.owner_and_titles import Context
from assistant.questions.reading import Reading, read, warm_up

__all__ = ["Context", "Reading", "read", "warm_up"]
