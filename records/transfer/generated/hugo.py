"""What Hugo publishes, and at which address."""

import datetime
import posixpath
from dataclasses import replace
from typing import Any

import regex
from anyascii import anyascii

from records.transfer.generated.globs import PATTERN_SECONDS, glob_matches
from records.transfer.generated.project import HUGO, Project, at, is_on, listed, stem, table, tables
from records.transfer.generated.source_page import Fate, SourcePage
from records.transfer.read.generators import DATED, MARKDOWN

_DATE_PARTS = {"year": "%Y", "month": "%m", "monthname": "%B", "day": "%d", "yearday": "%-j", "weekdayname": "%A"}
_DATE_PARTS |= {"2006": "%Y", "06": "%y", "01": "%m", "1": "%-m", "02": "%d", "2": "%-d", "Jan": "%b", "January": "%B"}
_TOKEN = regex.compile(r":(\w++(?:\[[^\]]*+\])?)")
_DATES = ("date", "publishDate", "pubdate", "published", "lastmod")
# The usual fields for an expiry are read with a page's other switches.
_SCHEDULE = {"publishDate": ("publishDate", "pubdate", "published", "date"), "expiryDate": ()}
_BUILD_OPTIONS = {"list", "render", "publishresources"}
_MOUNT_OPTIONS = {"source", "target", "lang", "files", "includefiles", "excludefiles", "disablewatch"}


def urlize(project: Project, words: str) -> str:
    kept = regex.sub(r"[^-._/+~#@\s\p{L}\p{N}\p{M}]", "", words.strip())
    if is_on(project.setting("removePathAccents")):
        kept = regex.sub(r"\p{Latin}", lambda letter: anyascii(letter[0]), kept)
    return regex.sub(r"-?\s++-?", "-", kept).lower()


def _is_ignored(project: Project, file: str) -> bool:
    for pattern in listed(project.setting("ignoreFiles")):
        try:
            if any(regex.search(str(pattern), path, timeout=PATTERN_SECONDS) for path in (f"/{file}", file)):
                return True
        except (regex.error, TimeoutError):
            return True  # in doubt, a draft
    return False


def _bundle_of(project: Project, page: SourcePage) -> str:
    """The index of a leaf bundle that holds this file, which is then a resource and no page."""
    folder = posixpath.dirname(page.file)
    if stem(page.file).partition(".")[0] == "index":
        folder = posixpath.dirname(folder)
    while folder.count("/"):
        names = (f"{folder}/index{tag}{kind}" for tag in ("", f".{page.lang}") for kind in (*sorted(MARKDOWN), ".html"))
        if found := next(filter(None, map(project.files.find, names)), None):
            return found
        folder = posixpath.dirname(folder)
    return ""


def content_mounts(project: Project) -> list[dict[str, Any]]:
    """The folders that Hugo reads pages from, the deepest first."""
    mounts = [one for one in tables(project.setting("module.mounts")) if str(at(one, "target")).startswith("content")]
    usual = project.setting("contentDir") or "content"
    folders = [at(one, "contentDir") or usual for one in table(project.setting("languages")).values()] or [usual]
    mounts = mounts or [{"source": folder, "target": "content"} for folder in folders]
    mounts = [{key.lower(): value for key, value in one.items()} for one in mounts]
    mounts = [one | {"source": posixpath.normpath(str(one.get("source")))} for one in mounts]
    return sorted(mounts, key=lambda one: -len(one["source"]))


def content_roots(project: Project) -> dict[str, str]:
    """The folders that stand for content/ itself, or that are mounted from elsewhere, each with its language."""
    languages = table(project.setting("languages"))
    folders = [posixpath.normpath(str(at(one, "contentDir"))) for one in languages.values()]
    tags = {folder: code for code, folder in zip(languages, folders, strict=True) if folders.count(folder) == 1}
    return {
        mount["source"]: str(mount.get("lang") or tags.get(mount["source"], ""))
        for mount in content_mounts(project)
        if not mount["source"].startswith("content") or str(mount["target"]).strip("/") == "content"
    }


def _mount_of(project: Project, file: str) -> dict[str, Any] | None:
    return next((one for one in project.once(content_mounts) if f"{file}/".startswith(f"{one['source']}/")), None)


def content_path(project: Project, file: str) -> str | None:
    """Where Hugo takes the file to stand, below content/. None for a file that it does not read."""
    if project.generator != HUGO:
        return regex.sub(r"^.*?\bcontent/", "", file)
    if not (mount := _mount_of(project, file)):
        return None
    return (str(mount["target"]).rstrip("/") + file.removeprefix(mount["source"])).partition("/")[2]


def logical_path(project: Project, page: SourcePage) -> str:
    """As a cascade's target names it: with no ending, language or "index"."""
    path = posixpath.splitext(content_path(project, page.file) or page.file)[0].removesuffix(f".{page.location.tag}")
    return "/" + regex.sub(r"(?:^|/)_?index$", "", path).replace(" ", "-")


def kind_of(page: SourcePage) -> str:
    below = page.location.below
    return "home" if below == "_index" else "section" if below.endswith("/_index") else "page"


def _left_by_mount(mount: dict[str, Any], file: str) -> bool | None:
    """Whether its filters leave the file out. A pattern that names a folder covers what is in it."""
    parts = file.removeprefix(f"{mount['source']}/").split("/")
    paths = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    given = list(map(str, listed(mount.get("files"))))
    left = [*map(str, listed(mount.get("excludefiles"))), *(one[1:].strip() for one in given if one[:1] == "!")]
    taken = [*map(str, listed(mount.get("includefiles"))), *(one for one in given if one[:1] != "!")]
    leaving = [glob_matches(one.strip("/"), path) for one in left for path in paths]
    taking = [glob_matches(one.strip("/"), paths[-1]) for one in taken]
    if None in leaving + taking or mount.keys() - _MOUNT_OPTIONS:
        return None
    return any(leaving) or bool(taken and not any(taking))


def _is_off(value: Any) -> bool:
    return value is not None and str(value).lower() not in ("always", "true")


def _standing(project: Project, page: SourcePage) -> Fate:
    mount = _mount_of(project, page.file)
    left = mount and _left_by_mount(mount, page.file)
    build = table(page.get("_build")) | table(page.get("build"))
    tags = {page.lang, page.location.tag.lower()} - {""}
    formats = page.get("outputs") or project.setting(f"outputs.{kind_of(page)}") or "html"
    reasons = {
        "contentDir": project.generator == HUGO and not mount,
        "module.mounts": left,
        "disableLanguages": tags & {str(tag).lower() for tag in listed(project.setting("disableLanguages"))}
        or any(is_on(project.setting(f"languages.{tag}.disabled")) for tag in tags),
        "ignoreFiles": _is_ignored(project, page.file),
        "disableKinds": kind_of(page) in map(str.lower, map(str, listed(project.setting("disableKinds")))),
        "outputs": "html" not in str(formats).lower(),
        (bundle := _bundle_of(project, page)): bundle,
    }
    headless = {"build.render": _is_off(at(build, "render")), "headless": is_on(page.get("headless"))}
    doubts = {
        "module.mounts": mount and left is None,
        "build": set(map(str.lower, build)) - _BUILD_OPTIONS,
        **{key: project.setting(key) for key in ("renderSegments", "roles", "versions", "contentTypes")},
        "sites": page.get("sites"),
    }
    unpublished, pageless, doubt = (next(filter(one.get, one), "") for one in (reasons, headless, doubts))
    unlisted = "build.list" if _is_off(at(build, "list")) and kind_of(page) == "page" else ""
    return Fate([], unpublished or pageless, doubt, unlisted, headless=bool(pageless and not (unpublished or doubt)))


def _scheduled(project: Project, page: SourcePage, setting: str) -> datetime.datetime | None:
    """By the fields that the site's `frontmatter` setting names for it."""
    usual = _SCHEDULE[setting]
    given = map(str, listed(project.setting(f"frontmatter.{setting}")) or [":default"])
    names = [name for one in given for name in {":default": usual, ":filename": ("date",)}.get(one, (one,))]
    return page.moment(*names, zone=project.zone)


def language_prefix(project: Project, tag: str) -> str:
    default = str(project.setting("defaultContentLanguage") or "en").lower()
    tag = tag.lower() or default
    return f"/{tag}" if tag != default or is_on(project.setting("defaultContentLanguageInSubdir")) else ""


def unknown_address_setting(project: Project) -> str:
    """One that may move any page or list. We understand a table of `permalinks` by section, and no more."""
    permalinks, html = project.setting("permalinks"), table(project.setting("outputFormats.html"))
    found = {
        "[[permalinks]]": permalinks and not isinstance(permalinks, dict),
        "outputFormats.html": at(html, "path") or at(html, "baseName"),
        **{
            f"languages.{code}.{key}": at(settings, key)
            for code, settings in table(project.setting("languages")).items()
            for key in ("contentDir", "permalinks", "baseURL")
            if at(settings, key) != (project.setting(key) or "content")
        },
    }
    return next(filter(found.get, found), "")


def _dated_by_name(project: Project, page: SourcePage) -> bool | None:
    """Whether the file's name gives its date, and with that its slug. None if the date comes from elsewhere."""
    for source in map(str.lower, map(str, listed(project.setting("frontmatter.date")) or [":default"])):
        if source == ":filename" and page.location.date:
            return True
        if source in (":default", "date") and page.get(*(_DATES if source == ":default" else ["date"])):
            return False
        if source not in (":filename", ":default", "date") and (source[:1] == ":" or page.get(source)):
            break
    return None


def _by_pattern(pattern: str, values: dict[str, str]) -> tuple[str, str]:
    """The path, and a token that we do not know or that this page leaves empty."""
    unknown = (found[0] for found in _TOKEN.finditer(pattern) if not values.get(found[1]))
    return _TOKEN.sub(lambda found: values.get(found[1]) or "-", pattern), next(unknown, "")


def _token_values(page: SourcePage, folders: list[str], name: str, slug: str, by_name: bool | None) -> dict[str, str]:
    title = str(page.get("title") or "").replace("/", "-").strip()
    day = None if by_name is None else page.day(*(() if by_name else _DATES))
    return {
        "section": folders[0] if folders else "/",
        "sections": "/".join(folders) or "/",
        "title": title,
        "slug": slug or title,
        **dict.fromkeys(["filename", "contentbasename"], name),
        **dict.fromkeys(["slugorfilename", "slugorcontentbasename"], slug or name),
        **{key: day.strftime(form) for key, form in _DATE_PARTS.items() if day},
    }


def _path(project: Project, page: SourcePage) -> tuple[str, str]:
    """Below its language's prefix, and the setting that makes it a guess."""
    *folders, name = page.location.below.split("/")
    slug = str(page.get("slug") or "").strip()
    if name == "_index":
        moved = folders and at(project.setting("permalinks.section"), folders[0])
        return "/".join(folders) + "/", "permalinks.section" if moved else "slug" if slug and folders else ""
    if name == "index":
        name = folders.pop() if folders else ""
    by_name = _dated_by_name(project, page)
    slug = slug or (dated[2] if by_name and (dated := DATED.fullmatch(name)) else "")
    section = folders[0] if folders else "/"
    pattern = at(project.setting("permalinks.page"), section) or at(project.setting("permalinks"), section)
    if not isinstance(pattern, str):
        return "/".join([*folders, slug or name, ""]), ""
    path, token = _by_pattern(pattern, _token_values(page, folders, name, slug, by_name))
    return path, token and f"permalinks {token}"


def _misplaced(project: Project, page: SourcePage) -> str:
    """The setting by which Hugo finds the file in another folder or language than we do."""
    tag, mount = page.location.tag.lower(), _mount_of(project, page.file)
    if not mount:
        return ""
    ours = "/" + regex.sub(r"(?:^|/)_?index$", "", page.location.below).replace(" ", "-")
    if mount.get("lang") or logical_path(project, page) != ours:
        return "module.mounts" if project.setting("module.mounts") else "contentDir"
    spoken = map(
        str.lower, table(project.setting("languages")) or [str(project.setting("defaultContentLanguage") or "en")]
    )
    return "languages" if tag and tag not in spoken else ""


def _addresses(project: Project, page: SourcePage) -> tuple[list[str], str]:
    """Its own first, and what makes that one a guess."""
    prefix, url = language_prefix(project, page.location.tag), str(page.get("url") or "")
    guessed = unknown_address_setting(project) or (_misplaced(project, page) if project.generator else "")
    if url:
        own = url if url.startswith("/") else f"{prefix}/{url}"
        guessed = "url" if _TOKEN.search(url) else "" if own == url and "baseURL" not in guessed else guessed
    else:
        path, setting = _path(project, page)
        own, guessed = f"{prefix}/{urlize(project, path).lstrip('/')}", guessed or setting
    addresses = [own]
    for alias in map(str, listed(page.get("aliases"))):
        beside = [] if guessed else [posixpath.join(posixpath.dirname(own.rstrip("/")), alias)]
        addresses += [alias, f"{prefix}{alias}"] if alias.startswith("/") else beside
    return addresses, guessed


def fate(project: Project, page: SourcePage) -> Fate:
    addresses, guessed = _addresses(project, page)
    due = None if is_on(project.setting("buildFuture")) else _scheduled(project, page, "publishDate")
    expires = _scheduled(project, page, "expiryDate")
    return replace(_standing(project, page), addresses=addresses, due=due, expires=expires, guessed=guessed)
