"""One page's text as plain Markdown, with only what the original is known to have shown."""

import posixpath
from typing import Any

from django.utils.translation import gettext as _

from records.transfer.generated import markup
from records.transfer.generated.project import ASTRO, HUGO, Project, at, is_on
from records.transfer.generated.source_page import SourcePage
from records.transfer.generated.tag_pairs import LIQUID, SHORTCODE
from records.transfer.generated.theme import Theme
from records.transfer.read.generators import MARKDOWN
from records.transfer.report import Invalid

_OWN_ADDRESS = dict.fromkeys(["site.baseurl", "site.url", "base_path", "site.base_url"], "")


def converted(project: Project, theme: Theme, page: SourcePage, text: str) -> markup.Converted:
    """Raises Invalid."""

    def value_of(name: str) -> Any:
        return _OWN_ADDRESS.get(name, at({"site": project.settings, "page": page.front}, name))

    emoji = is_on(project.setting("enableEmoji")) or "jemoji" in str(project.setting("plugins"))
    ending, layout = posixpath.splitext(page.file)[1].lower(), page.location.layout
    liquid = layout == "jekyll" and at(page.front, "render_with_liquid") is not False
    in_code = SHORTCODE if project.generator == HUGO else LIQUID if liquid else ""
    unsafe = is_on(project.setting("markup.goldmark.renderer.unsafe")) or "_merge" in str(project.setting("markup"))
    evidence = markup.Evidence(
        theme.wraps,
        # A component need not show what is sent to one of its named slots.
        theme.selectors | ({"[slot]"} if project.generator == ASTRO and not page.shown else set()),
        page.shown.shows if page.shown else None,
        in_code,
        mdx=ending == ".mdx",
        omits_html=project.generator == HUGO and ending in MARKDOWN and not (unsafe or project.has_build),
    )
    try:
        return markup.convert(
            text, value_of, layout=layout, is_html=ending not in MARKDOWN, emoji=emoji, evidence=evidence
        )
    except (TimeoutError, RecursionError) as error:
        raise Invalid(_("It has too many values, or they are nested too deeply.")) from error
