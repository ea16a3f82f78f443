"""What the browser tests do in the Share dialog."""

from playwright.sync_api import expect


def open_share(page):
    page.locator("[data-tool=share]").click()
    expect(page.locator(".rl-share:not([aria-busy])")).to_be_visible()


def shared_link(page):
    return page.locator("[data-share=link]").input_value()


def download(page, file):
    with page.expect_download() as started:
        page.locator(f"[data-file='{file}']").click()
    assert started.value.suggested_filename == f"rejection-{file}"
    return started.value.path()


def pasted(page):
    page.keyboard.press("Escape")
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('input'), {id: 'to'}))"
    )
    page.locator("#to").press("ControlOrMeta+V")
    return page.locator("#to").input_value()
