"""Which generator builds the files, where its site begins, and its settings as it would merge them."""

import posixpath
from typing import Any

import regex
from django.utils.translation import gettext as _

from records.transfer.formats import parse_data
from records.transfer.generated.project import ASTRO, DATA, HUGO, JEKYLL, Project, constants, listed, table
from records.transfer.read.files import Files
from records.transfer.read.generators import MARKDOWN, is_machinery
from records.transfer.report import Invalid, Report

_LIVE = r"[._-](?:prod|deploy|live|release)\w*+"  # a second file that a build for the public may be given
_SETTINGS = {
    JEKYLL: regex.compile(rf"_config(?P<live>{_LIVE})?\.(?:ya?ml|toml)"),
    HUGO: regex.compile(
        rf"(?:config|hugo)(?P<live>{_LIVE})?{DATA}"
        rf"|config/(?:_default|(?P<live>production))/(?:[^/]++/)*(?P<key>\w+)(?:\.(?P<lang>[\w-]+))?{DATA}"
    ),
    ASTRO: regex.compile(r"astro\.config\.\w+"),
}
_CONTENT = {JEKYLL: ("_posts/", "_layouts/", "_pages/"), HUGO: ("content",), ASTRO: ("src/",)}
_PRECEDENCE = {JEKYLL: (".yml", ".yaml", ".toml"), HUGO: (".toml", ".yaml", ".yml", ".json")}
_ADDED_UP = {"exclude", "defaults", "cascade", "ignorefiles"}  # what either of two files hides is hidden
OTHER_GENERATOR = regex.compile(r"package\.json|[\w-]+[.-]config\.[mc]?[jt]s|\w*conf\.py|(?:mkdocs|_quarto)\.ya?ml")


def _merged(settings: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    merged = dict(settings)
    for written, value in later.items():
        key = next((known for known in merged if known.lower() == written.lower()), written)
        if key in merged and key.lower() in _ADDED_UP:
            value = [*listed(value), *listed(merged[key])]
        elif isinstance(value, dict):
            value = _merged(table(merged.get(key)), value)
        merged[key] = value
    return merged


def _placed(name: regex.Match[str], data: Any) -> dict[str, Any]:
    """In Hugo's config folder, a file's name is the key that it stands under."""
    key, lang = (name.groupdict().get(part) for part in ("key", "lang"))
    if key in (None, "config", "hugo"):
        if not isinstance(data, dict):
            raise Invalid(_("Expected named fields, such as a title."))
        return data
    named = data if isinstance(data, dict) and list(map(str.lower, data)) == [str(key).lower()] else {key: data}
    return {"languages": {lang: named}} if lang else named


def _in_order(generator: str, names: list[regex.Match[str]], report: Report) -> list[regex.Match[str]]:
    """Later ones override. Of several at the top, the generator reads only one."""

    def rank(name: regex.Match[str]) -> tuple[bool, int]:
        return not name[0].startswith("hugo"), _PRECEDENCE[generator].index(posixpath.splitext(name[0])[1])

    top = sorted((name for name in names if "/" not in name[0] and not name["live"]), key=rank)
    for name in top[1:]:
        report.warn(name[0], "", _("Left out: the generator reads %s instead.") % top[0][0])
    return [*top[:1], *sorted((name for name in names if name not in top), key=lambda name: bool(name["live"]))]


def _generators(files: Files) -> dict[str, list[regex.Match[str]]]:
    found = {name: list(filter(None, map(pattern.fullmatch, files.openers))) for name, pattern in _SETTINGS.items()}
    found = {generator: names for generator, names in found.items() if names}
    in_use = [name for name in found if any(file.startswith(_CONTENT[name]) for file in files.openers)]
    return {generator: found[generator] for generator in in_use or list(found)[:1]}


def _inner_site(files: Files) -> str:
    """The folder that holds the site, in a repository that holds more."""
    names = (
        regex.fullmatch(r"(.+?)/(?:config/_default/)?(?:_?config|hugo|astro\.config)\.\w+", f) for f in files.openers
    )
    folders = {name[1] for name in names if name and not is_machinery(name[0])}
    sites = (
        folder
        for folder in sorted(folders, key=lambda folder: (folder.count("/"), folder))
        for generator in _generators(files.below(folder))
        if generator != HUGO or any(file.startswith(f"{folder}/content") for file in files.openers)
    )
    return next(sites, "")


def narrowed(files: Files, folder: str, report: Report) -> Files:
    for file in files.openers:
        is_text = posixpath.splitext(file)[1].lower() in MARKDOWN or file.endswith(("resume.json", ".bib"))
        if is_text and not (file.startswith(f"{folder}/") or is_machinery(file) or file.lower().startswith("readme")):
            report.warn(file, "", _("Left out: it is not in a folder of content."))
    return files.below(folder)


def read_project(files: Files, report: Report) -> Project:
    """Raises ImportFailed if the settings cannot be read, since they say what is hidden."""
    if files.find("site.json") or files.lone:
        return Project(files, report)
    if not _generators(files) and (folder := _inner_site(files)):
        files = narrowed(files, folder, report)
    project, generators = Project(files, report), _generators(files)
    if not generators:
        if any(file.startswith("_layouts/") for file in files.openers):
            project.generator = JEKYLL  # it needs no settings
        else:
            project.doubt = next(filter(OTHER_GENERATOR.fullmatch, files.openers), "")
        return project
    (project.generator, names), *others = generators.items()
    project.doubt = ", ".join(names[0][0] for _generator, names in others)
    for name in names[:1] if project.generator == ASTRO else _in_order(project.generator, names, report):
        project.file = project.file or name[0]
        try:
            text = files.text(name[0])
            given = constants(project.source(name[0])) if project.generator == ASTRO else parse_data(name[0], text)
            project.settings = _merged(project.settings, _placed(name, given))
        except Invalid as error:
            report.error(name[0], error.field, str(error))
    report.raise_errors()
    if project.generator == JEKYLL and (source := posixpath.normpath(str(project.setting("source") or "."))) != ".":
        project.files = narrowed(files, source, report)
    return project
