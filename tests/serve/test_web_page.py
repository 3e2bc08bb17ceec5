"""The web page, in Chromium."""

import os

import pytest
from daemons import program
from selenium import webdriver
from selenium.webdriver import Keys
from serving import HAM, until

_QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in (*_QUIET.split(), "disable-component-update", "disable-sync", "no-proxy-server"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser):
    def visit(server):
        browser.get(f"http://127.0.0.1:{server.ports['http']}/")
        return lambda selector: browser.find_element("css selector", selector)

    return visit


def test_scanning_correcting_attacking_and_sorting(serve, page, browser):
    find = page(serve())
    find("#example").click()
    until(lambda: find("#verdict").text == "spam")
    assert find("#topic").text == "phishing" and find("#reading mark").text
    assert all(
        each in find("#concealed").text for each in ("Minutes", "V⟨U+0435⟩rify", "203.0.113.7")
    )
    find("#run-attacks").click()
    until(lambda: "It holds under" in find("#attack-summary").text)
    assert "look-alike-letters" in find("#attacks").text
    find("[data-label=ham]").click()
    until(lambda: "Learned. The score went" in find("#lesson").text)
    assert find("#verdict").text == "ham"
    find("#seeds").send_keys("\njobs: salary, hiring, zebra")
    find("#seeds-form button").click()
    until(lambda: "jobs (" in find("#topics").text)
    assert "zebra" in find("#seed-notes").text
    assert not [each for each in browser.get_log("browser") if "favicon" not in each["message"]]


def test_mail_stays_text_and_loads_nothing(server, page, browser, tmp_path):
    markup = f'<img src="http://127.0.0.1:{server.ports["http"]}/seen" onerror="document.title=1">'
    (tmp_path / "m.eml").write_text(f"Subject: {markup}\nFrom: {markup}\n\nfree money {markup}")
    find = page(server)
    find("#file").send_keys(str(tmp_path / "m.eml"))
    until(lambda: "<img" in find("#subject").text)
    assert browser.title == "spamward" and not browser.find_elements("css selector", "img, a")


def test_it_works_by_keyboard_on_a_phone_and_with_a_token(serve, page, browser):
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    find = page(serve(SPAMWARD_TOKEN="a token of some length"))
    find("#message").send_keys(HAM.decode(), Keys.TAB, Keys.ENTER)
    until(lambda: find("#token").is_displayed())
    browser.switch_to.active_element.send_keys("a token of some length", Keys.ENTER)
    until(lambda: find("#verdict").text == "ham")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
