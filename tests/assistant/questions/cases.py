"""The golden questions with the demo site's names, and a second owner whom no rule was written for."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

from assistant.questions import Context, read
from assistant.sources import Exchange
from config.folders import PROJECT
from records.transfer.formats import parse_markdown

OMAR = Context(
    owner_names=("Omar Haddad", "عمر حداد", "Омар Хаддад", "奥马尔·哈达德"),
    titles=(
        ("A roof for the library", "سقفی برای کتابخانه"),
        ("Converting Harl Mill",),
        ("Write less concrete",),
        ("Brightwater Partners", "Senior architect"),
        ("Kestrel Works", "Senior architect"),
    ),
)
_NAMED_BY = {"work": ("name", "position"), "education": ("institution",), "publications": ("name",)}


def cases(name):
    lines = (PROJECT / "assistant" / "golden" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@cache
def demo():
    site: Path = PROJECT / "records" / "demo"
    owner, titles = [], defaultdict(list)
    for path in sorted(site.glob("resume*.json")):
        resume = json.loads(path.read_text(encoding="utf-8"))
        owner.append(resume["basics"]["name"])
        for section, keys in _NAMED_BY.items():
            for index, entry in enumerate(resume.get(section, [])):
                titles[section, index] += [entry[key] for key in keys]
    for path in sorted(site.glob("*/*.md")):
        page, _ = parse_markdown(path.read_text(encoding="utf-8"), print)
        titles[path.name.partition(".")[0]] += [page[key] for key in ("title", "client") if key in page]
    return Context(tuple(owner), tuple(map(tuple, titles.values())))


def read_case(case, classify=True):
    history = [Exchange(**exchange) for exchange in case.get("history", [])]
    return read(case["question"], case["lang"], history, demo(), classify)
