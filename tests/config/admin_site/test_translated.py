"""No English and no raw code in the admin, whether the text is ours, Django's or a library's."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import axes
import django
import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po
from bs4 import BeautifulSoup, Comment
from django.conf import settings
from django.contrib.auth.models import Group, Permission
from django.urls import resolve, reverse
from django.utils.translation.trans_real import DjangoTranslation

from assistant.admin import labels
from assistant.limits.budget import this_month
from assistant.models import LabelledCase, Month
from records import history
from records.contact.models import Message
from records.languages import languages
from records.models import Kind
from records.presentation.models import MenuItem

ROOT, DJANGO = Path(__file__).parents[3], Path(django.__file__).parent
WORD = re.compile(r"(?<![\w/.@:{-])[A-Za-z][A-Za-z_-]+(?![A-Za-z_/@-]|\.\w|://)", re.ASCII)
SIDEBAR = re.compile(r'<nav class="sticky".*?</nav>', re.DOTALL)  # the same on every page, and most of it
NAMES = {"Vouchfolio", "owner", "Editors", "UTC", "Control", "Command", "Mac", *languages()}
# Code, and what is marked as being in another language.
VERBATIM = "script, style, svg, code, pre, textarea, [dir=ltr]:not(html), [lang]:not([lang^=zh])"


# Django's strings that no page of ours can show: other modules' settings, field types, debug pages and password hashes.
UNSEEN = re.compile(r"global_settings|db/models|^views/|contrib/(?!admin/|auth/)|hashers|ipv6|invalid_setup")
SWITCHED_OFF = re.compile(r"[eE]xpir|access (failure|log)|Access (Attempt|lock)|Logout|Session key|Not set")  # in axes


def messages_of(path):
    with path.open("rb") as source:
        return [message for message in read_po(source) if message.id]


def kept_in_chinese():
    """The names that a translator left in Latin letters, such as PDF."""
    texts = [str(one.string) for path in ROOT.glob("[acr]*/**/zh_Hans/*/*.po") for one in messages_of(path)]
    return {word for text in texts for word in WORD.findall(re.sub(r"%\(\w+\)|\{\w+\}|<.*?>", " ", text))} | NAMES


def words_on(page):
    for tag in page.select(VERBATIM):
        tag.extract()
    texts = [text for text in page.html.find_all(string=True) if not isinstance(text, Comment)]
    texts += [tag[name] for name in ("title", "alt", "aria-label", "placeholder") for tag in page.select(f"[{name}]")]
    texts += [tag.get("value", "") for tag in page.select("input[type=submit]")]
    return [(word, text.strip()) for text in texts for word in WORD.findall(text)]


def walk(person):
    """One page of each view that links lead to. Two forms are also sent empty, to get their errors."""
    seen, waiting = {"logout", "export_turns"}, ["/admin/"]
    for url in waiting:
        if (name := resolve(urlsplit(url).path).url_name) in seen:
            continue
        seen.add(name)
        responses = [
            person.get(url, follow=True),
            *([person.post(url)] if name in ("records_article_add", "auth_user_add") else []),
        ]
        for response in responses:
            if response.status_code == 200 and response["Content-Type"].startswith("text/html"):
                page = BeautifulSoup(SIDEBAR.sub("", response.text) if len(seen) > 4 else response.text, "lxml")
                waiting += [link["href"] for link in page.select("a[href^='/admin/']")]
                yield url, page


def test_no_page_shows_english_or_a_code_in_chinese(owner, write, asked, settings):
    settings.LOCAL_MODELS = False
    for kind in (Kind.PROFILE, Kind.ARTICLE, Kind.WORK, Kind.ANSWER, Kind.PUBLICATION):
        history.remember(write(kind, "zh", title="燕鸥", summary="鸟巢").record_id)
    for outcome in labels.OUTCOMES:
        asked("问题", "zh", outcome, route="records", kind="several", channel="lab", vote=-1, notices="通知")
    Message.objects.create(lang="zh", name="林", email="lin@example.com", text="你好")
    LabelledCase.objects.create(lang="zh", question="问题", expect="unknown", kind="near-miss")
    Month.objects.create(first_day=this_month())
    owner.post(reverse("admin:language"), {"language": "zh-hans"})
    kept = kept_in_chinese() | {word for _, name in settings.LANGUAGES for word in WORD.findall(name)}
    pages = list(walk(owner))
    found = {text[:90]: url for url, page in pages for word, text in words_on(page) if word not in kept}
    assert len(pages) > 60
    assert not found, "\n".join(f"{url}: {text}" for text, url in found.items())


@cache
def library_strings():
    """Each with its domain and its key in a catalog."""
    found = []
    for folder in ("conf", "contrib/admin", "contrib/auth"):
        for path in (DJANGO / folder).glob("locale/en/*/*.po"):
            shown = (one for one in messages_of(path) if not all(UNSEEN.search(file) for file, _ in one.locations))
            found += [(path.stem, one.context, one.id) for one in shown]
    for name in ("admin.py", "models.py", "conf.py"):
        texts = (one[1] for one in extract_from_file("python", Path(axes.__file__).with_name(name)))
        found += [("django", None, text) for text in texts if not SWITCHED_OFF.search(text)]
    return list(dict.fromkeys(found))


def lacking(code):
    scripts = [DJANGO / "contrib/admin/locale"]
    catalogs = {"django": DjangoTranslation(code), "djangojs": DjangoTranslation(code, "djangojs", scripts)}
    for domain, context, text in library_strings():
        key = f"{context}\x04" * bool(context) + (text if isinstance(text, str) else text[0])
        if catalogs[domain]._catalog.get(key if isinstance(text, str) else (key, 0)) is None:
            yield domain, context, text


@pytest.mark.parametrize("code", [code for code, _ in settings.LANGUAGES if code != "en"])
def test_every_string_of_django_and_axes_has_a_translation(code):
    """One that an upgrade brings goes into config/library_strings."""
    assert list(lacking(code)) == []


def test_no_number_is_followed_by_the_name_of_a_list(owner):
    items = [MenuItem.objects.create(target=f"/{at}/") for at in range(3)]
    page = "/admin/records/menuitem/"
    assert re.search(r"In all: \d+\s*<", owner.read(page))
    chosen = {"action": "delete_selected", "_selected_action": [item.pk for item in items], "post": "yes"}
    assert "Deleted: 3." in owner.post(page, chosen, follow=True).text


def test_a_group_keeps_a_permission_that_the_form_does_not_offer(owner):
    group = Group.objects.create(name="Helpers")
    group.permissions.add(unoffered := Permission.objects.get(codename="view_chunk"))
    assert f'value="{unoffered.pk}" selected' in owner.read(f"/admin/auth/group/{group.pk}/change/")
