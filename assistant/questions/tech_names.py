"""Names of tools that no rule can work out: other spellings, and names that are also ordinary words."""

import re
from functools import cache

from records.languages import languages
from records.text.words import normalise, words

_SPELLINGS = """
cplusplus, cpp; csharp, c sharp; fsharp, f sharp; dotnet, dot net; go, golang; javascript, js; typescript, ts
python, py; kubernetes, k8s, kube; postgresql, postgres, psql; scikit learn, sklearn; pytorch, torch; mongodb, mongo
node js, node; react, react js; vue, vue js; ruby on rails, rails; objective c, objc; elasticsearch, elastic search
aws, amazon web services; gcp, google cloud; azure, microsoft azure; llm, large language model; power bi, powerbi
ci cd, continuous integration; iac, infrastructure as code; ux, user experience; ui, user interface
qa, quality assurance; seo, search engine optimisation, search engine optimization; iot, internet of things
hr, human resources; pr, public relations; vr, virtual reality; ar, augmented reality; ota, over the air
rtos, real time operating system; gis, geographic information system; crm, customer relationship management
rag, retrieval augmented generation; sre, site reliability; tdd, test driven development; a11y, accessibility
bim, building information modelling; cad, computer aided design; i18n, internationalisation, internationalization
"""
_GROUPS = [[tuple(words(name)) for name in group.split(",")] for group in re.split("[;\n]", _SPELLINGS.strip())]
_ALSO_WORDS = """
go can make rest rust swift react spark excel unity dart ruby flask angular express slack notion sketch tableau
snowflake oracle apple shell chef puppet sap spring rails elm helm node torch vault hive pandas outlook blender
illustrator bootstrap rhino meta zoom stripe
"""
_ONLY_NAMES = """
c r java php perl scala kotlin lua matlab sql mysql mssql nosql sqlite graphql html css django linux docker kafka
redis hadoop terraform ansible tensorflow keras figma jira salesforce google microsoft amazon android ios mba
"""
ALSO_WORDS = frozenset(_ALSO_WORDS.split())  # a text means the tool only where it writes one with a capital
# These are never a slip for another word, and have no synonym.
WELL_KNOWN = ALSO_WORDS | {*_ONLY_NAMES.split(), *(name[0] for group in _GROUPS for name in group if len(name) == 1)}
_SIGNS = (
    (re.compile(r"(?<![a-z])(?:c ?\+\+|\+\+c(?![a-z]))", re.I), " cplusplus "),  # right-to-left typing turns it round
    (re.compile(r"(?<![a-z])([cf])[#♯]", re.I), r" \1sharp "),
    (re.compile(r"(?<![a-z])#([cf])(?![a-z])", re.I), r" \1sharp "),
    (re.compile(r"(?:(?<![a-z0-9])|(?<=asp))\.net(?![a-z])", re.I), " dotnet "),
    (re.compile(r"(?<![a-z])k8s(?![a-z])", re.I), " Kubernetes "),
)
_SIGNED = {"cplusplus": "C++", "csharp": "C#", "fsharp": "F#", "dotnet": ".NET"}


def in_letters(text: str) -> str:
    """The text with C++, C#, F# and .NET written as words, so that they survive the loss of punctuation."""
    for sign, letters in _SIGNS:
        text = sign.sub(letters, text)
    return text


def with_signs(word: str) -> str:
    return _SIGNED.get(word.lower(), word)


def other_spellings(name: tuple[str, ...]) -> list[tuple[str, ...]]:
    letters = "".join(name).removesuffix("s")
    groups = (group for group in _GROUPS if any("".join(known).removesuffix("s") == letters for known in group))
    return [other for group in groups for other in group if other != name]


@cache
def transcribed() -> dict[str, str]:
    """The Latin name for each spelling that a language lists. One that ends in `*` may have any ending."""
    listed = (pair for found in languages().values() for pair in found.table("names").get("in_latin", "").split())
    return {normalise(written): name for written, _, name in (pair.partition("=") for pair in listed)}


def in_latin(word: str) -> str:
    """Itself, unless it is a listed spelling, as "питоне" is of "python"."""
    if word.isascii():
        return word
    forms = (word, *(f"{word[:end]}*" for end in range(len(word), 0, -1)))
    return next(filter(None, map(transcribed().get, forms)), word)
