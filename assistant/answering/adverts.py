"""A job advert's requirements, each put to the chooser as the question whether the site shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.answering.candidates import Scene
from assistant.answering.choose import Weighed, outcome_of, weigh
from assistant.answering.from_mentions import MOST_ITEMS, could_tell
from assistant.answering.replies import Fact, Quotation, Reply, fact, once_each
from assistant.questions.advert import Requirement
from assistant.questions.query import SEARCH, Query, items

_WORDING = {"yes": "required", "partly": "required_partly", "no": "required_absent", "unsure": "required_unsure"}


def item_queries(requirement: Requirement, lang: str, scene: Scene) -> Iterator[list[Query]]:
    """For each item of a list such as "Spark, Kafka and Snowflake", its readings."""
    each = items(requirement.items)[:MOST_ITEMS]
    for item in each:
        text = " ".join(subject.text for subject in item) if each[1:] else requirement.text
        query = Query("has", text, lang, subjects=item, beliefs={"operation:has": 1, "advert": 1})
        named = all(subject.named for subject in item) and scene.index.whole
        yield [query] if named else [query, replace(query, operation=SEARCH)]


def _verdict(weighed: Sequence[Weighed], scene: Scene) -> str:
    site = scene.asked.site
    if outcome_of(weighed, site.answer_threshold, 1) == "answered":
        return "yes"
    absent = weighed and not weighed[0].candidate.reply.found and weighed[0].probability >= site.answer_threshold
    return "no" if absent else "unsure"


def _lines(
    requirement: Requirement, each: Sequence[Sequence[Weighed]], lang: str, scene: Scene
) -> list[Fact | Quotation]:
    verdicts = [_verdict(weighed, scene) for weighed in each]
    found = "unsure"
    if "yes" in verdicts:
        found = "yes" if requirement.either or set(verdicts) == {"yes"} else "partly"
    elif set(verdicts) == {"no"}:
        found = "no"
    best = (
        weighed[0].candidate.reply.quotations[0] for weighed, one in zip(each, verdicts, strict=True) if one == "yes"
    )
    evidence = once_each(best)
    key = _WORDING[found] if each else "required_unchecked"
    if found == "no" and not could_tell(requirement.items, lang, scene):
        key = "required_not_found"
    title = "; ".join(dict.fromkeys(one.passage.source.title for one in evidence))
    said = fact(key, lang, subject=requirement.text, title=title)
    cited = tuple((one.passage, one.span) for one in evidence)
    return [replace(said, cited=cited, requirement=(requirement.text, found)), *evidence]


def advert(requirements: Sequence[Requirement], lang: str, scene: Scene) -> tuple[Reply, list[Weighed]]:
    """Also the best candidate for each item."""
    lines: list[Fact | Quotation] = [fact("advert", lang)]
    best: list[Weighed] = []
    for requirement in requirements:
        each = [weigh(queries, scene) for queries in item_queries(requirement, lang, scene)]
        lines += _lines(requirement, each, lang, scene)
        best += [weighed[0] for weighed in each if weighed]
    return Reply("advert", tuple(lines)), best
