"""All that a turn knows of the turns before it. Each turn stores a new state, so no earlier message is read again."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class State:
    focus: tuple[int, ...] = ()  # ids of the records that the last answer was about
    listed: tuple[int, ...] = ()  # ids of the last list, which "the second one" counts in
    sentence: int | None = None  # where the sentence that was quoted first starts, in the first record's text
    operation: str = ""  # of the last query, which "and the oldest?" repeats
    kind: str = ""
    subjects: tuple[str, ...] = ()
    refused: str = ""  # the category, if the last question was refused
    unsent: bool = False  # an answer went ahead of a refusal, so no chat model is told of the last message
    told: tuple[str, ...] = ()  # the kinds of reply given so far, which are not suggested again

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "State":
        known = {field.name: stored[field.name] for field in fields(cls) if field.name in stored}
        values: dict[str, Any] = {name: tuple(one) if isinstance(one, list) else one for name, one in known.items()}
        return cls(**values)
