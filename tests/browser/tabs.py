"""One tab of Chromium or of Firefox, with the same few moves, so that a test can run in both."""

from marionette_driver import By

from tests.web import wait_for


class ChromiumTab:
    refills = True

    def __init__(self, page, site):
        self.page, self.site = page, site
        page.on("dialog", lambda dialog: dialog.accept())
        self.back, self.reload, self.tick, self.type = page.go_back, page.reload, page.click, page.fill
        self.value, self.choose = page.input_value, page.select_option

    def use_cookie(self, name, value):
        self.page.context.add_cookies([{"name": name, "value": value, "url": self.site}])

    def open(self, path):
        self.page.goto(self.site + path)

    def press(self, selector):
        with self.page.expect_navigation():
            self.page.click(selector)

    def text(self):
        return self.page.inner_text("main")

    def address(self):
        return self.page.url

    def count(self, selector):
        return self.page.locator(selector).count()


class FirefoxTab:
    refills = False  # it keeps no values of a page that it may not store

    def __init__(self, firefox, site):
        self.firefox, self.site = firefox, site
        self.back, self.reload, self.address = firefox.go_back, firefox.refresh, firefox.get_url

    def _find(self, selector):
        return self.firefox.find_element(By.CSS_SELECTOR, selector)

    def use_cookie(self, name, value):
        self.open("/admin/login/")
        self.firefox.delete_all_cookies()
        self.firefox.add_cookie({"name": name, "value": value, "path": "/"})

    def open(self, path):
        self.firefox.navigate(self.site + path)

    def tick(self, selector):
        self._find(selector).click()

    def choose(self, selector, value):
        self.tick(f"{selector} [value='{value}']")

    def type(self, selector, words):
        self._find(selector).clear()
        self._find(selector).send_keys(words)

    def value(self, selector):
        return self._find(selector).get_property("value")

    def press(self, selector):
        def loaded():
            return self.firefox.execute_script("return document.readyState == 'complete' && performance.timeOrigin")

        before = loaded()
        self.tick(selector)
        wait_for(lambda: loaded() not in (False, None, before))

    def text(self):
        return self._find("main").text

    def count(self, selector):
        return len(self.firefox.find_elements(By.CSS_SELECTOR, selector))
