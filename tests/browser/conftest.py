import os
import shutil
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.db import connections
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect, sync_playwright

from assistant.limits import throttle
from assistant.models import Turn
from config.web import static_files
from tests.scripted import ScriptedServer
from tests.web import free_port, wait_for
from tests.web_servers import served

expect.set_options(timeout=30_000)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# With no name resolved and no proxy, Firefox can reach only the address that it is given.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}
LIGHT = {"fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False, "browser.newtabpage.enabled": False}


@pytest.fixture(scope="session")
def program():
    """`program(variable, *names)`: the path of a browser."""

    def program(variable, *names):
        chosen = os.environ.get(variable)
        if found := next(filter(None, map(shutil.which, [chosen] if chosen else names)), None):
            return found
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") == "1" else pytest.skip
        return give_up(f"This test needs a browser: put `{names[0]}` on PATH, or its path in {variable}.")

    return program


@pytest.fixture(scope="session", autouse=True)
def own_static_files():
    """`live_server` has Django's development handler, which knows no hashed address."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StaticFilesHandler, "file_path", lambda self, url: static_files.FOLDER.sub("", url))
        yield


@pytest.fixture(scope="package")
def model_with_site(django_db_setup):
    with closing(ScriptedServer()) as model, served(**model.environment, ENTAILMENT_MODEL="off") as model.site:
        yield model


@pytest.fixture
def chatting(transactional_db, model_with_site):
    """The scripted model, and at its `site` a real server that uses it. That is slow to start, so tests share it."""
    wait_for(lambda: not throttle.places_taken())  # the last test's abandoned turn may still be on its way to the log
    Turn.objects.all().delete()
    return model_with_site


@pytest.fixture(scope="package")
def browser(program, django_db_setup):
    """Playwright keeps an event loop running in this thread, so it stops when the run leaves this folder."""
    chromium = program("CHROMIUM", "chromium", "chromium-browser")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()
        connections.close_all()  # under the loop, Django opens connections of its own


@pytest.fixture
def new_page(browser):
    """`new_page(viewport=…, color_scheme=…)`. A script error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def new_page(**options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: faults.append(line.text) if "Content Security Policy" in line.text else None)
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="package")
def running_firefox(program, tmp_path_factory):
    """By Marionette, since Playwright drives only a Firefox of its own build."""
    binary = program("FIREFOX", "firefox-esr", "firefox")
    folder = str(tmp_path_factory.mktemp("firefox"))
    options = {"gecko_log": folder, "workspace": folder, "prefs": OFFLINE | LIGHT}
    firefox = Marionette(bin=binary, app="fxdesktop", port=free_port(), headless=True, **options)
    try:
        firefox.start_session()
        firefox.set_window_rect(width=1280, height=800)
        yield firefox
    finally:
        firefox.cleanup()


@pytest.fixture
def firefox(running_firefox):
    """A new tab, since Firefox is slow to start."""
    [first] = running_firefox.window_handles
    running_firefox.switch_to_window(running_firefox.open("tab")["handle"])
    yield running_firefox
    for tab in set(running_firefox.window_handles) - {first}:
        running_firefox.switch_to_window(tab)
        running_firefox.close()
    running_firefox.switch_to_window(first)


@pytest.fixture(scope="session")
def violations():
    """`violations(page)`: axe-core's serious and critical findings, as (rule, element) pairs."""

    def violations(page):
        # To preload, axe copies Django's @import rules into inline styles, which the security policy forbids.
        found = Axe().run(page, options={"preload": False}).response["violations"]
        grave = [rule for rule in found if rule["impact"] in ("serious", "critical")]
        return [(rule["id"], node["html"][:120]) for rule in grave for node in rule["nodes"]]

    return violations
