"""Whether the original publishes a page. It does only if nothing hides it and we understand all that could."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import regex
from django.utils import timezone
from django.utils.translation import gettext as _

from records.models import Kind
from records.transfer.entries import Entry
from records.transfer.generated import astro, hugo, jekyll
from records.transfer.generated.globs import glob_matches
from records.transfer.generated.inheritance import Inheritance, Inherited, with_inherited
from records.transfer.generated.project import ASTRO, HUGO, JEKYLL, Project, listed
from records.transfer.generated.settings_files import OTHER_GENERATOR
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.generated.theme import Theme
from records.transfer.read.crawl_rules import CrawlRules
from records.transfer.read.switches import is_about_the_menu, is_decoration, read_switches, speaks_of_hiding

_FATES: dict[str, Callable[[Project, SourcePage], Fate]] = {JEKYLL: jekyll.fate, HUGO: hugo.fate, ASTRO: astro.fate}
_UNDERSTOOD = {"exclude", "defaults", "ignorefiles", "disablekinds", "disablelanguages", "module", "cascade"}


def both(one: Fate, other: Fate) -> Fate:
    """What either holds back is held back."""
    return Fate(
        one.addresses or other.addresses,
        one.unpublished or other.unpublished,
        one.doubt or other.doubt,
        one.unlisted or other.unlisted,
        max(filter(None, [one.due, other.due]), default=None),
        min(filter(None, [one.expires, other.expires]), default=None),
        all(fate.headless or fate.is_listed for fate in (one, other)) and (one.headless or other.headless),
        one.guessed or other.guessed,
    )


def by_generator(project: Project, page: SourcePage) -> Fate:
    """With no settings file, the layout tells the generator, and only the rules that need no settings hold."""
    if project.generator:
        return _FATES[project.generator](project, page)
    if page.location.layout == "own":
        return Fate()
    if page.file.startswith("src/"):
        return Fate(unpublished=next((part for part in page.file.split("/") if part.startswith("_")), ""))
    if page.location.layout == "content":
        return hugo.fate(project, page)
    return replace(jekyll.fate(project, page), unpublished="")


def _hiding_settings(settings: Any, above: str = "") -> Iterator[tuple[str, str]]:
    """The values of settings that we do not know, and whose names speak of hiding. Each comes with its name."""
    if isinstance(settings, dict):
        for key, value in settings.items():
            if not ((not above and key.lower() in _UNDERSTOOD) or (is_decoration(key) and not speaks_of_hiding(key))):
                yield from _hiding_settings(value, f"{above}.{key}".lstrip("."))
    elif isinstance(settings, list):
        for item in settings:
            yield from _hiding_settings(item, above)
    elif isinstance(settings, str) and speaks_of_hiding(above) and not is_about_the_menu(above):
        yield from ((above, name) for name in [settings.strip("./ ")] if name)


class Fates:
    def __init__(self, project: Project, theme: Theme, pages: list[SourcePage]) -> None:
        self.project, self.theme, self.inheritance = project, theme, Inheritance(project, pages)
        self.crawl_rules, self.hiding = (
            CrawlRules(project.files, project.base),
            list(_hiding_settings(project.settings)),
        )
        self.hiding += astro.paths_left_out(project) if project.generator == ASTRO else ()
        self.doubt = project.doubt or (jekyll.plugin_in_doubt(project) if project.generator == JEKYLL else "")

    def _readings(self, page: SourcePage) -> Iterator[SourcePage]:
        """The page with what it surely inherits, and then with each rule that may cover it too."""
        rules = self.inheritance.rules(page)
        if self.project.generator == ASTRO:
            rules.append(Inherited(astro.schema_defaults(self.project, page.file), selective=False))
        for maybe in [None, *(rule for rule in rules if not rule.sure)]:
            yield replace(page, front=with_inherited(page.front, [one for one in rules if one.sure or one is maybe]))

    def _marks(self, page: SourcePage) -> Fate:
        is_hugo = page.location.layout != "own" and self.project.generator in ("", HUGO)
        front = {key: value for key, value in page.front.items() if not (is_hugo and key.lower() == "headless")}
        found = read_switches(front, self.project.zone)
        return Fate([], "".join(found.withheld[:1]), "", "".join(found.unlisted[:1]), expires=found.expires)

    def marked(self, page: SourcePage) -> Fate:
        """What its owner said of it, which no build overrules."""
        return reduce(both, map(self._marks, self._readings(page)))

    def _unknown_switch(self, page: SourcePage) -> str:
        """In a folder of our own there is no generator that could have obeyed one."""
        if page.location.layout == "own" and not self.project.generator:
            return ""
        front = with_inherited(page.front, [rule for rule in self.inheritance.rules(page) if rule.selective])
        return self.theme.unknown_switch(front)

    def _named_by_a_setting(self, page: SourcePage, addresses: list[str]) -> str:
        paths = [path.strip("/") for path in (page.file, page.location.below, *addresses[:1])] if self.hiding else []
        labels = [str(label) for key in ("tags", "categories", "type") for label in listed(page.get(key))]
        for setting, name in self.hiding:
            patterns = (f"{{,_}}{name}{{,/**}}", f"**/{name}")
            if name in labels or any(glob_matches(pattern, path) for pattern in patterns for path in paths):
                return setting
        return ""

    def by_rules(self, page: SourcePage) -> Fate:
        """What we expect of a build."""
        readings = list(self._readings(page))
        fates = [both(by_generator(self.project, one), self.theme.fate(one)) for one in readings]
        fate = reduce(both, fates)
        if any(one.addresses[:1] != fate.addresses[:1] for one in fates):
            fate = both(fate, Fate(guessed="cascade" if self.project.generator == HUGO else "defaults"))
        moved = next(
            (key for key in ("redirect_to", "redirect") if regex.search(r"/|\.", str(page.get(key) or ""))), ""
        )
        moved *= bool(page.body.strip() and self.project.generator)  # nobody gets to read its text
        doubt = self.doubt or self._unknown_switch(page) or self._named_by_a_setting(page, fate.addresses) or moved
        closed = self.crawl_rules.against(fate.addresses[0]) if fate.addresses else ""
        return both(fate, Fate(doubt=doubt, unlisted=closed))


def settled(fate: Fate) -> Fate:
    expired = fate.expires and fate.expires <= timezone.now()
    return (
        replace(fate, unpublished=fate.unpublished or "expiryDate", expires=None, headless=False) if expired else fate
    )


def doubt_reason(doubt: str) -> str:
    if OTHER_GENERATOR.fullmatch(doubt) and not doubt.startswith("astro."):
        message = _(
            "It is a draft, because %s shows that a program builds this site, and we found no settings of Jekyll, Hugo "
            "or Astro to tell what it publishes. Import the folder that has those settings, give the build with "
            "--built, or publish the page in the admin."
        )
        return message % doubt
    return _("It is a draft, because we cannot tell what this does to it: %s. With --built, the build decides.") % doubt


def hold_back_data(entries: list[Entry], theme: Theme) -> None:
    """A CV's entries have switches as pages do."""
    for text in (
        text for entry in entries for text in entry.texts.values() if not entry.slug and entry.kind != Kind.PROFILE
    ):
        fields = text.own.get("extra", {})
        if not text.own.get("draft") and (doubt := theme.unknown_switch(fields) or theme.leaves_out(fields)):
            text.hold_back(doubt_reason(doubt))
