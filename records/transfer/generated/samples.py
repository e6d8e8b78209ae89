"""What a theme ships as examples, and its owner forgot to remove. The assistant would cite it as their life."""

from typing import Any

import regex

from records.text.markdown_plain import CODE
from records.text.markdown_visible import visible

_PEOPLE = (
    r"your (?:sidebar )?name|you r\.? name|name, your|first ?name last ?name|(?:john|jane) doe"
    r"|albert einstein|einstein, a"
    r"|(?:nelson|alice) bighetti|(?:alice|chien[ -]shiung) wu|dr\. alex johnson"
    r"|github university|red brick university"
)
_PERSON = regex.compile(rf"\b(?:{_PEOPLE})", regex.I)
_VALUE = regex.compile(
    rf"\b(?:{_PEOPLE}|lorem ipsum|your[-_ ]?(?:email|user ?name|orcid|title)|personal description|short biography for"
    r"|write an awesome description|(?:you|none|test|name|email)@(?:example|domain)\.|academicpages|alshedivat|jekyllrb"
    r"|g(?:eorge)?cushen|(?:get)?(?:researchdev|hugoblox|wowchemy)|qc6CJjYAAAAJ|PS_CX0AAAAAJ|sIwtMXoAAAAJ|john\+snow"
    r"|whitespace theme for academics|affiliations\W++address\W++contacts|write your biography here"
    r"|i turn coffee \S++ into code, use tabs over spaces)|^blank$|^earth$",
    regex.I,
)
_TITLE = regex.compile(
    r"(?:blog post|paper title|portfolio item|teaching experience|project) (?:number )?\d++(?:,.*)?"
    r"|(?:conference proceeding )?(?:talk|tutorial) \d on relevant topic.*|future blog post|a (?:\S+ )?post with .*"
    r"|an example (?:conference paper|journal article|preprint.*)|(?:example|external|internal) (?:talk|project|event)"
    r"|markdown (?:syntax guide|style guide|example|extended features)|rich content|placeholder text|emoji support"
    r"|math typesetting|using mdx|welcome to (?:jekyll|wowchemy|hugo blox).*|page not in menu"
    r"|archive layout with content|writing technical content in .*|display jupyter notebooks with .*",
    regex.I,
)
_PHRASE = regex.compile(
    r"(?:lorem|monocle) ipsum dolor|this is (?:an? (?:sample|example) (?:blog )?post|an item in your portfolio)"
    r"|this is a description of (?:your|a) (?:talk|tutorial|teaching|conference)|write your biography here"
    r"|every project has a beautiful feature showcase|a simple inline announcement|announcements and news can be much"
    r"|locations of key files/directories|this is the (?:front page of a website that is powered|base jekyll theme)"
    r"|the privacy of my visitors is extremely important|add your (?:privacy policy|terms)\b|github university"
    r"|create slides in markdown with|welcome to this \w++ template|this is a page not in the? menu",
    regex.I,
)
_ENTRIES = regex.compile(
    r"GenCoin|University X\b|Blockchain Fundamentals|Annalen der Physik|GitHub University|[Ll]orem ipsum"
)
_CODE = regex.compile(CODE, regex.S | regex.M)


def is_placeholder(value: Any) -> bool:
    """Of a name, a link or a line about the owner."""
    return bool(_VALUE.search(str(value)))


def names_sample_person(value: Any) -> bool:
    return bool(_PERSON.search(str(value)))


def has_sample_entries(section: Any) -> bool:
    return bool(_ENTRIES.search(str(section)))


def sample_mark(title: Any, tags: Any, markdown: str) -> str:
    """The words that give a page away, if any do."""
    found = _TITLE.fullmatch(str(title).strip()) or regex.search("sample-posts", str(tags))
    found = found or (_PHRASE.search(markdown) and _PHRASE.search(_CODE.sub("", visible(markdown))))
    return found[0] if found else ""
