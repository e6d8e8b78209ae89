"""What an answer may rest on. Records and passages both become a Source, so there is one gate."""

from dataclasses import dataclass

from assistant.conversation import State


@dataclass(frozen=True)
class Source:
    """Exactly the text that the model saw (`title`, `section`, `header` and `text`), and its place on the site."""

    text: str
    doc: str = ""
    lang: str = ""  # empty when unknown, as in a gate case
    title: str = ""
    section: str = ""
    url: str = ""
    part: str = "body"  # the original text that `offset` counts in: the Markdown "body" or the record's "card"
    offset: int = 0
    record: int | None = None
    current: bool | None = None  # None: not a dated record
    start: str = ""  # 2021, 2021-03 or 2021-03-15
    end: str = ""
    header: str = ""  # the header row of a table that `text` continues
    about: str = ""  # the first line of its record's card (title, client, role), where `text` does not hold it


@dataclass(frozen=True)
class Exchange:
    """An earlier turn of the conversation."""

    question: str
    answer: str
    state: State | None = None  # as it stood after that turn; None for a turn that is known only by its words
