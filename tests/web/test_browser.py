"""The main paths, in headless Chromium."""

import os
import shutil
from urllib.parse import urlencode

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from census.formats.edges import quote
from tests.formats.support import assert_reads
from tests.web.conftest import AMPLE_SECONDS

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="chromium and chromedriver are not installed")

FLAGS = [
    *["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--disable-dev-shm-usage"],
    *["--disable-background-networking", "--disable-component-update"],
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def open(self, path, width=1280, **parameters):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get(f"{self.site.base_url.join(path)}?{urlencode(parameters)}")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def wait(self, condition):
        """An element that the page replaces meanwhile raises one of several errors."""
        return WebDriverWait(self.driver, AMPLE_SECONDS, 0.1, [WebDriverException]).until(lambda _: condition())

    def find(self, selector, text=""):
        return self.wait(lambda: next((found for found in self.all(selector) if text in found.text), None))

    def paste(self, text):
        """Typing would bring a report on each part of the text at which a loaded machine pauses."""
        self.find("#graph").click()
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})

    def model(self):
        return self.find("#graph").get_property("value")


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as chromium:
        yield chromium


@pytest.fixture
def browser(driver, site):
    """No page may raise an error, break its security policy or ask another host for anything."""
    yield Browser(driver, site)
    assert [entry for entry in driver.get_log("browser") if "status of 400" not in entry["message"]] == []


def test_type_a_model_repair_it_and_export_it(browser):
    browser.open("/", graph="")
    browser.paste("y ~ x\nx ~~ y +")
    browser.find("#error", "line 2")
    browser.find("#graph").send_keys(Keys.BACKSPACE)
    browser.find(".verdict", "Not identifiable")
    browser.find("#diagram text", "∞")
    browser.find("#repairs button[name=add]").click()
    browser.find(".verdict", "Generically identifiable")
    assert_reads(browser.model(), "z1 -> x -> y, x <-> y")
    assert browser.find("#parameters mfrac").size["height"] > 25
    browser.find("#exports button", "dagitty").click()
    assert_reads(browser.find("pre", "dag {").text, "z1 -> x -> y, x <-> y")


def test_draw_erase_and_undo(browser):
    browser.open("/", graph="")
    for name in "soil type", "b":
        browser.find("[name=variable]").send_keys(name + Keys.ENTER)
        browser.find("#diagram .node", name)
    for edges, arrow in enumerate(["->", "<->"], 1):
        browser.find(f"[value='{arrow}']").click()
        first, second = browser.all("#diagram .node")
        first.click()
        second.send_keys(Keys.ENTER)
        browser.wait(lambda edges=edges: len(browser.all("#diagram .edge")) == edges)
    assert_reads(browser.model(), '"soil type" -> b, b <-> "soil type"')
    browser.find("[value=erase]").click()
    browser.find("#diagram .edge polygon").click()
    browser.find(".verdict", "Globally identifiable")
    assert_reads(browser.model(), 'b <-> "soil type"')
    browser.driver.back()
    browser.find(".verdict", "Not identifiable")
    assert_reads(browser.model(), '"soil type" -> b, b <-> "soil type"')


def test_costly_parts_follow_the_first_report(browser, site):
    first = site.post("/report", json={"graph": "a->b->c->d->e->f", "hurried": True}).json()
    assert "Still computing: ideal" in first["html"]
    assert not first["final"]
    browser.open("/", graph="")
    browser.paste("a->b->c->d->e->f")
    browser.find(".verdict", "Globally identifiable")
    browser.find("#ideal", "minimal generators")
    assert not browser.all(".note")


def test_names_stay_text(browser):
    names = ["<img src=x onerror=alert(1)>", "</textarea></svg><b id=odd>", "'\"><b id=odd>", "`<b id=odd>`{{7*7}}"]
    a, b, c, d = map(quote, names)
    text = f"{a} -> {b} -> {c} -> {d}, {c} <-> {d}, {b} <-> {d}, {a} -> {d}"
    for model in text, f"{a} -> {b} -> {c}, {d}", f"{text} -- {d}":
        browser.open("/", graph=model)
        assert browser.model() == model
        assert not browser.all("img, #odd")
    browser.open("/sql", query=f"SELECT '{names[1]}' AS {a}")
    assert browser.find("#result").text.splitlines() == names[:2]


def test_from_a_search_to_a_graph_its_class_and_its_sql(browser):
    browser.open("/search")
    browser.find("[name=nodes]").send_keys("4")
    Select(browser.find("[name=acyclic]")).select_by_visible_text("yes")
    browser.find("[name=degree]").send_keys("2" + Keys.ENTER)
    browser.find("#total", "4 matches")
    browser.find(".gallery a").click()
    browser.find(".verdict", "2 complex")
    browser.find(".facts a[href^='/class/']").click()
    class_id = browser.find("h1", "Class").text.split()[1]
    browser.find("#evidence a[href^='/sql']").click()
    assert browser.find("#result td").text == class_id


def test_the_console(browser):
    browser.open("/sql")
    browser.find("#query").clear()
    browser.find("#query").send_keys("SELECT count(*) FROM graphs WHERE nodes = 3")
    browser.find("button", "Run").click()
    browser.find("#result td", "104")
    browser.find(".saved a", "each degree of identifiability").click()
    browser.find("#result th", "degree")


def test_the_api_documents_itself_offline(browser):
    browser.open("/docs")
    browser.find(".opblock-summary-path", "/api/sql")


@pytest.mark.parametrize("path", ["/", "/graph/401932", "/class/503808", "/search", "/sql", "/schema", "/completeness"])
def test_pages_fit_a_phone(browser, path):
    browser.open(path, width=360)
    assert browser.driver.execute_script("return document.documentElement.scrollWidth") <= 360
