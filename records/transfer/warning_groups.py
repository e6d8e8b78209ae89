"""Warnings that differ only in their values are one kind, and a report shows each kind once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from records.transfer.report import LONGEST_QUOTE, Remark

EXAMPLES = 3
_QUOTED = r"“.*?”(?![\p{Latin}\d])"  # a value may hold quotation marks of its own
_WORD = r"[^\s“：，。、]++"
# A value is quoted, or is a word with a digit or with the punctuation of a file name. A list of them counts as one.
_VALUE = rf"(?:{_QUOTED}|…|(?<![^\s：，。、])(?=[^\s“：，。、]*?(?:[\d/_]|\w\.\w)){_WORD})"
_VALUES = regex.compile(rf"{_VALUE}(?:[,،、\s]*+{_VALUE})*+")
_DETAIL = regex.compile(r"(.+?[:：])(.+?)((?:[.。।](?:\s.*)?|。.*)?)")


def _kind(message: str) -> str:
    """The message without its values. A short stretch after a colon is a value too, but a long one is the point."""
    shape = _VALUES.sub("…", message).replace("….", "…")
    found = _DETAIL.fullmatch(shape)
    return found[1] if found and len(found[2]) < len(found[1]) else shape


@dataclass(frozen=True)
class WarningGroup:
    remarks: list[Remark]

    @property
    def examples(self) -> list[str]:
        """A few of those after the first: where each is, and the words in which it differs from the first."""
        first, *others = self.remarks
        known = set(regex.findall(f"{_QUOTED}|{_WORD}", first.message))
        examples = []
        for before, remark in zip(self.remarks, others[:EXAMPLES], strict=False):
            own = " ".join(word for word in regex.findall(f"{_QUOTED}|{_WORD}", remark.message) if word not in known)
            file = "" if remark.file == before.file and (own or remark.field) else remark.file
            examples.append(str(Remark(file, remark.field, own[: LONGEST_QUOTE + 3].rstrip(".,"))))
        return examples


def grouped(warnings: Iterable[Remark]) -> list[WarningGroup]:
    """The rarest kinds come first, so that hundreds of dead links cannot bury the one warning about the owner."""
    kinds = defaultdict(list)
    for warning in warnings:
        kinds[_kind(warning.message)].append(warning)
    return [WarningGroup(remarks) for remarks in sorted(kinds.values(), key=len)]


def warning_lines(warnings: list[Remark], every: bool) -> list[str]:
    """For a terminal."""
    groups = [WarningGroup([warning]) for warning in warnings] if every else grouped(warnings)
    lines = []
    for group in groups:
        count, first = len(group.remarks), group.remarks[0]
        rest = "; ".join([*group.examples, *["…"] * (count > EXAMPLES + 1)])
        lines.append(f"Warning: {first}" + (f" ({count} like this. Also {rest})" if rest else ""))
    if len(groups) < len(warnings):
        lines.append(f"To see all {len(warnings)} warnings, add -v 2.")
    return lines
