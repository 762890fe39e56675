"""Chromium fixtures for the tests of pages, which are skipped if it is not installed."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

_CHROMIUM_ARGUMENTS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_FIND_VIOLATIONS_SCRIPT = """() => {
    const parseChannels = (color) => color.match(/[\\d.]+/g).map(Number);
    const linearize = (c) => (c <= 10.3 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4);
    const getLuminance = ([r, g, b]) =>
        0.2126 * linearize(r) + 0.7152 * linearize(g) + 0.0722 * linearize(b) + 0.05;
    const getBackground = (node) => {
        const color = parseChannels(getComputedStyle(node).backgroundColor);
        return color[3] === 0 ? getBackground(node.parentElement) : color;
    };
    const violations = [];
    for (const node of document.querySelectorAll("html, main, main *")) {
        const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
        const name = `${node.tagName} ${node.textContent.slice(0, 40)}`;
        if (!box.height) continue;
        const isScrollable = node.tagName === "HTML" || style.overflowX === "auto";
        const hasOverflow = node.scrollWidth > node.clientWidth + 1;
        if (isScrollable && hasOverflow) violations.push(`overflow: ${name}`);
        if (![...node.childNodes].some((part) => part.nodeType === 3 && part.data.trim())) continue;
        const foreground = parseChannels(node.tagName === "text" ? style.fill : style.color);
        const ratio = getLuminance(foreground) / getLuminance(getBackground(node));
        const hasLowContrast = Math.max(ratio, 1 / ratio) < 4.5 || style.opacity < 1;
        if (hasLowContrast) violations.push(`low contrast: ${name}`);
        if (box.height < 11) violations.push(`small text: ${name}`);
    }
    return violations;
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_CHROMIUM_ARGUMENTS)


@pytest.fixture
def page(browser):
    """Yield a tab that fails its test on a script error, an alert, or a network request."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda request: request.url.startswith("file:") or errors.append(request.url)
    )
    page.on("console", lambda line: "FILE_NOT_FOUND" in line.text or errors.append(line.text))
    yield page
    page.close()
    assert not errors


def assert_accessible(page):
    """Assert no overflow, no small text and a WCAG contrast of 4.5 at 390 px, light and dark."""
    page.set_viewport_size({"width": 390, "height": 800})
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(_FIND_VIOLATIONS_SCRIPT) == []
