"""What the browser tests do to the Lab."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.harness import settle


def count(page, name):
    return int(page.get_by_test_id(f"lab-{name}").get_attribute("data-value"))


def expect_value(page, name, value):
    expect(page.get_by_test_id(f"lab-{name}")).to_have_attribute("data-value", str(value))


def address(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def expect_address(page, **values):
    script = "(values) => values.every(([k, v]) => new URL(location).searchParams.get(k) === v)"
    page.wait_for_function(script, arg=list(values.items()))
    settle(page)


def unfolded(page, label):
    """The field with this label, once any fold around it is open."""
    field = page.get_by_label(label, exact=True)
    field.evaluate("(box) => box.closest('details:not([open])')?.querySelector('summary').click()")
    return field


def enter(page, label, text):
    field = unfolded(page, label)
    field.fill(text)
    field.press("Enter")


def pick(page, label, option):
    menu = page.get_by_role("combobox", name=label)
    if menu.evaluate("(menu) => menu.matches('select')"):
        # As a click would, this ends the typing in any other box.
        menu.focus()
        menu.select_option(label=option)
        return
    # Scrolling would close the menu again.
    menu.scroll_into_view_if_needed()
    menu.click()
    page.get_by_role("option", name=option, exact=True).click()
