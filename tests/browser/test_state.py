"""Nothing that a hasty visitor enters is lost or misplaced, however slow the server."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.lab_page import address, count, enter, expect_address, expect_value, pick
from tests.browser.share_dialog import open_share, shared_link
from tests.harness import ROOT, Server, settle

pytestmark = pytest.mark.hosts("app", "slow_app", "site")
on_a_server = pytest.mark.hosts("app", "slow_app")

F = "Formula for f"
MIXTURE = "0.3*dnorm(x,-2,1) # left\n+ 0.7*dnorm(x,2,0.5)"
# As Community Cloud does, this page frames the app and mirrors what the app tells it.
FRAMING_PAGE = """<body style="margin:0"><iframe style="width:100vw;height:98vh;border:0"></iframe>
<script>
document.querySelector("iframe").src = location.href.replace("/_host/", "/");
addEventListener("message", ({data}) => {
  const url = new URL(location);
  if (data.type === "SET_QUERY_PARAM") url.search = data.queryParams;
  if (data.type === "SET_CURRENT_PAGE_NAME") url.pathname = `/_host/${data.currentPageName}`;
  history.replaceState(null, "", url);
});
</script>"""
SAFARI = """{
  const times = window.writes = [];
  for (const name of ["pushState", "replaceState"]) {
    const write = History.prototype[name];
    History.prototype[name] = function (...given) {
      times.push(performance.now());
      if (times.filter((time) => time > performance.now() - 30000).length > 100) {
        throw new DOMException("Too many calls", "SecurityError");
      }
      return write.apply(this, given);
    };
  }
}"""


def field(page, label=F):
    return page.get_by_label(label, exact=True)


def menu(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()


def query(link):
    return dict(parse_qsl(urlsplit(link).query))


def test_back_returns_to_the_same_fields_however_soon_it_is_pressed(visit):
    page = visit()
    for power, wait in enumerate((0, 40, 120, 350, 900), start=2):
        field(page).fill(f"x^{power}")
        menu(page, "Pitfalls")
        page.wait_for_timeout(wait)
        page.go_back()
        expect_address(page, f=f"x^{power}")
        expect(field(page)).to_have_value(f"x^{power}")
        expect(field(page, "Highest x")).to_have_value("1")
    enter(page, "Seed", "9")
    expect_address(page, f="x^6", hi="1", seed="9")


@pytest.mark.parametrize("path", ["", "compare", "proposals", "adaptive", "dimensions"])
def test_a_formula_box_keeps_pasted_line_breaks(visit, path):
    page = visit(path)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    text = "x^2 # first\n+ y^2" if path == "dimensions" else MIXTURE
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    box = page.get_by_label(F).first
    box.press("ControlOrMeta+A")
    box.press("ControlOrMeta+V")
    box.press("Enter")
    expect_address(page, f=text)
    expect(box).to_have_value(text)
    expect(page.locator("annotation", has_text=re.compile(r"f(\(x\))? =")).first).to_contain_text(
        "+"
    )


def test_an_answer_stays_with_its_question_and_outlasts_the_page(visit):
    page = visit("practice?topic=bound&set=1&q=5&count=10")
    answer = field(page, "Smallest M")

    def press(role, name, **then):
        page.get_by_role(role, name=name, exact=True).click()
        expect_address(page, **then)

    answer.fill("55")
    press("button", "Next", q="6", answer=None)
    expect(answer).to_have_value("")
    answer.fill("66")
    press("button", "Next", q="7", answer=None)
    answer.fill("77")
    press("button", "Back", q="6", answer="66")
    answer.fill("666")
    pick(page, "Topic", "Acceptance rate")
    expect_address(page, topic="rate", answer=None)
    menu(page, "Lab")
    expect_value(page, "verdict", "ok")
    page.reload()
    menu(page, "Practice")
    pick(page, "Topic", "Find M")
    expect_address(page, topic="bound")
    page.get_by_text("Set number and length").click()
    for number, text in (("5", "55"), ("6", "666"), ("7", "77")):
        enter(page, "Question", number)
        expect_address(page, q=number, answer=text)
        expect(answer).to_have_value(text)


def test_an_answer_does_not_rewrite_the_field_being_typed_in(visit):
    page = visit()
    field(page).fill("20x(1-x)^3")
    M = field(page, "M as a number")
    M.click(click_count=3)
    M.press_sequentially("135/64", delay=130)
    expect(M).to_have_value("135/64")
    M.press("Enter")
    expect_address(page, f="20x(1-x)^3", M="135/64")
    expect_value(page, "verdict", "ok")


def test_text_and_the_click_that_follows_it_both_apply(visit):
    page = visit("?speed=100&n=999")
    field(page, "Trials").fill("50000")
    page.get_by_test_id("lab-play").click()
    page.wait_for_function("document.querySelector('.rl-player').player.playing")
    assert page.evaluate("document.querySelector('.rl-player').player.scene.data.trials") == 50000

    field(page).fill("3x^2")
    open_share(page)
    assert query(shared_link(page)).items() >= {"f": "3x^2", "n": "50000"}.items()
    page.keyboard.press("Escape")

    menu(page, "Proposals")
    expect(page.locator(".rl-aims")).to_be_visible()
    field(page).fill("x exp(-2x)")
    page.get_by_role("button", name="Rank all families").click()
    expect(page.get_by_test_id("ranking")).to_be_visible()
    expect_address(page, f="x exp(-2x)", rank="1")


def test_the_lab_is_as_it_was_left_after_a_reload_elsewhere(visit):
    page = visit("why")
    menu(page, "Lab")
    enter(page, F, "4x^3")
    expect_address(page, f="4x^3")
    page.get_by_role("button", name="Step back").click()
    for leave in (lambda: menu(page, "Pitfalls"), page.go_back):
        leave()
        expect(page.locator(".rl-aims")).to_be_visible()
        page.reload()
        menu(page, "Lab")
        expect_value(page, "trials", 999)
        expect(field(page)).to_have_value("4x^3")


def test_a_table_outlasts_another_mode_and_a_reload_with_a_slip_in_it(visit):
    page, table = visit(), "face\tweight\n1\t1\n2\t3"
    page.get_by_role("radio", name="Table").click()
    page.get_by_label("Weights").fill(table)
    page.get_by_role("radio", name="Formula").click()
    expect(field(page)).to_have_value("6x(1-x)")
    page.get_by_role("radio", name="Table").click()
    expect(page.get_by_label("Weights")).to_have_value(table)
    page.get_by_label("Weights").fill(f"{table}\n3\toops")
    page.reload()
    expect(page.get_by_label("Weights")).to_have_value(f"{table}\n3\toops")
    expect(page.get_by_test_id("input-error")).to_be_visible()
    expect(page.locator(".rl-notice")).to_contain_text("Out of date")
    expect(page.locator(".rl-histogram")).to_contain_text("true 1.750")


def test_text_typed_the_instant_that_its_box_appears_counts(visit):
    page = visit()
    page.evaluate("""() => new MutationObserver((_, watcher) => {
        const box = document.querySelector("[class*=st-key-table] textarea");
        if (!box) return;
        watcher.disconnect();
        box.select();
        document.execCommand("insertText", false, "1 1\\n2 3");
    }).observe(document.body, {childList: true, subtree: true})""")
    page.get_by_role("radio", name="Table").click()
    page.get_by_label("Weights").press("Control+Enter")
    expect(page.locator(".rl-histogram")).to_contain_text("true 1.750")


def test_a_reload_just_after_a_slip_leaves_the_text_and_only_its_error(visit):
    page = visit("?f=2x&lo=0&hi=1")
    field(page).fill("exp(-x^2")
    page.reload()
    expect_address(page, f="exp(-x^2")
    expect(field(page)).to_have_value("exp(-x^2")
    expect(page.get_by_text("There is nothing to show")).to_be_visible()


def test_an_edit_outlasts_a_reload_that_began_before_the_address_had_it(visit):
    # A service worker would answer before the route below could.
    page = visit(service_workers="block")

    def answer_late(route):
        page.wait_for_timeout(1000)
        route.continue_()

    page.route(lambda link: urlsplit(link).path.endswith("/"), answer_late)
    with page.expect_event("load"):
        page.evaluate("""async () => {
            const assets = document.getElementById("rl-assets").href;
            const link = await import(new URL("link.js", assets));
            link.edit({seed: "1"});
            link.edit({seed: "2"});
            location.reload();
        }""")
    settle(page)
    assert address(page)["seed"] == "2"


def test_a_picked_g_outlasts_a_reload_and_a_new_f(visit):
    page = visit()
    pick(page, "Proposal g", "Cauchy")
    page.wait_for_url("**g=cauchy*")
    g = address(page)["g"]
    page.reload()
    enter(page, F, "3x^2")
    expect_address(page, f="3x^2", g=g)


def test_diagnostics_and_share_pause_at_the_position_on_screen(visit):
    page = visit("?at=0&speed=100&n=100000")
    page.get_by_test_id("lab-play").click()
    page.wait_for_function("document.querySelector('[data-testid=lab-trials]').dataset.value > 60")
    page.get_by_role("button", name="Diagnostics").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text(f"{count(page, 'accepted'):,} ")
    expect_address(page, at=str(count(page, "trials")))

    page = visit("compare?method=rejection&n=1")
    figure = page.locator(".rl-playable").first
    figure.get_by_role("button", name="Play").click()
    page.wait_for_url(lambda link: query(link)["n"] not in ("1", "2"))
    open_share(page)
    expect(figure.locator("[aria-label=Play]")).to_have_count(1)
    assert query(shared_link(page))["n"] == figure.locator("label b").inner_text()


@on_a_server
def test_playback_is_undisturbed_by_a_restart_of_the_server(visit, server):
    player = "document.querySelector('.rl-player').player"
    with Server(command=server.command[:5]) as own:
        page = visit("?at=0&speed=10&n=100000&M=3", on=own)
        page.get_by_test_id("lab-play").click()
        page.evaluate(f"void (window.scene = {player}.scene)")
    expect(page.locator(".rl-offline")).to_be_visible()
    with own:
        expect(page.locator(".rl-offline")).to_be_hidden()
        page.wait_for_timeout(1500)
        assert page.evaluate(f"{player}.playing && {player}.scene === window.scene")
        page.get_by_test_id("lab-play").click()
        shown = count(page, "trials")
        page.locator("[data-tool=language]").click()
        expect_address(page, lang="ja", M="3", at=str(shown))
        assert count(page, "trials") == shown > 0


@pytest.mark.parametrize(
    ("path", "title"),
    [("lab?n=7", "Lab"), ("Why/", "Why it works"), ("no/where", "Page not found")],
)
def test_any_path_gives_a_page_under_the_usual_menu(visit, path, title):
    page = visit(path, wait=False)
    expect(page).to_have_title(f"{title} · Rejection Lab")
    if title == "Lab":
        expect_value(page, "trials", 7)
    menu(page, "Practice")
    expect(page.get_by_role("heading", level=1)).to_have_text("Practice")


def test_tracking_keys_are_dropped_silently(visit):
    page = visit("?n=7&utm_source=mail&fbclid=a1")
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    expect_address(page, n="7", utm_source=None, fbclid=None)


def test_quick_steps_stay_within_safaris_limit_on_the_history(visit):
    page = visit("?at=0")
    page.add_init_script(SAFARI)
    page.reload()
    settle(page)
    start = page.evaluate("[performance.now(), writes.length]")
    for _ in range(130):
        page.keyboard.press("ArrowRight")
    expect_address(page, at="130")
    end = page.evaluate("[performance.now(), writes.length]")
    assert end[1] - start[1] <= 2 + (end[0] - start[0]) / 300
    open_share(page)
    assert query(shared_link(page))["at"] == "130"


@pytest.mark.parametrize("fast_reruns", ["true", "false"])
@on_a_server
def test_the_address_of_a_framing_page_follows(visit, server, fast_reruns):
    with Server(f"--runner.fastReruns={fast_reruns}", command=server.command[:5]) as own:
        page = visit("_stcore/health", on=own, wait=False)
        page.route(
            "**/_host/**", lambda to: to.fulfill(body=FRAMING_PAGE, content_type="text/html")
        )
        page.goto(f"{own.url}_host/")
        app = page.frame_locator("iframe")
        enter(app, F, "3x^2")
        enter(app, "Seed", "8")
        enter(app, "Trials", "20")
        wanted = {"f": "3x^2", "seed": "8", "n": "20", "at": "20"}
        page.wait_for_url(lambda link: query(link).items() >= wanted.items())
        page.evaluate("sessionStorage.clear()")
        page.reload()
        expect(field(app)).to_have_value("3x^2")
        menu(app, "Practice")
        page.wait_for_url("**/_host/practice?*topic=ideas*")
        assert "Traceback" not in own.output()


def test_storage_of_format_1_opens_whole(visit, server):
    page = visit(server.BLANK, wait=False)
    restore = """(stored) => {
        for (const [place, entries] of Object.entries(JSON.parse(stored)))
            for (const [key, entry] of Object.entries(entries))
                window[place].setItem(key, JSON.stringify(entry));
    }"""
    stored = (ROOT / "tests/cases/storage-format-1.json").read_text()
    page.evaluate(restore, stored.replace("lab / ", f"lab {urlsplit(server.url).path} "))
    page.goto(f"{server.url}why")
    menu(page, "Lab")
    expect_address(page, f="3x^2", seed="8")
    enter(page, F, "2x")
    expect_address(page, f="2x", g="cauchy(1,1)")
    page.goto(f"{server.url}practice?topic=bound&set=1&q=5")
    expect(field(page, "Smallest M")).to_have_value("55")
