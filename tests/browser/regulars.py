"""Visitors who have been before, so that a test need not wait for what a first visit loads.

Their browser has the files on disk, and a tab that has been used has their compiled code too. On
the site, one real worker also serves all their pages, as one process does for the app.
The pages of test_static_site.py start their own.
"""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from tests.harness import Site, await_engine

_LEND_THE_WORKER = """window.Worker = class extends Worker {
    constructor(...given) {
        super(...given);
        const line = new BroadcastChannel("worker");
        let turn = Promise.resolve();
        line.onmessage = ({ data: { page, job } }) => {
            turn = turn.then(() => new Promise((finish) => {
                this.onmessage = ({ data: report }) => {
                    line.postMessage({ page, report });
                    if (report.done || report.failure) finish();
                };
                this.postMessage(job);
            }));
        };
    }
}"""
_BORROW_THE_WORKER = """window.Worker = class {
    page = Math.random();
    line = new BroadcastChannel("worker");
    constructor() {
        this.line.onmessage = ({ data: { page, report } }) =>
            page === this.page && this.onmessage({ data: report });
    }
    postMessage(job) {
        if (job.plan) setTimeout(() => this.onmessage({ data: { done: true, prepared: true } }));
        else this.line.postMessage({ page: this.page, job });
    }
    terminate() {}
}"""


class Regulars:
    """`faults` collects every exception and outside request of the pages that are watched."""

    def __init__(self, browser, folders):
        self._browser, self._folders, self.faults = browser, folders, []
        self._contexts, self._idle_tabs = {}, defaultdict(list)

    @contextmanager
    def tab(self, host, options):
        """A tab with no history and nothing stored, which is kept for a later test."""
        context = self._context(host, options)
        idle = self._idle_tabs[context]
        page = idle.pop() if idle else self._new_tab(context, host)
        context.set_offline(False)
        page.set_viewport_size(options["viewport"])
        _forget(page, host)
        with ExitStack() as scripts:
            add = page.add_init_script
            with patch.object(page, "add_init_script", lambda one: scripts.enter_context(add(one))):
                yield page
        if not page.is_closed():
            page.unroute_all(behavior="ignoreErrors")
            context.set_offline(False)
            page.mouse.move(0, 0)
            page.goto(host.url + host.BLANK)
            page.evaluate("sessionStorage.clear()")
            idle.append(page)

    def watch(self, page):
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("request", self._check_request)
        page.on("console", self._check_message)
        return page

    def close(self):
        for context in self._contexts.values():
            context.close()

    def _context(self, host, options):
        if (kind := (host.url, options.get("is_mobile"))) not in self._contexts:
            self._contexts[kind] = self._browser.browser_type.launch_persistent_context(
                self._folders.mktemp("profile"), **self._browser.options, **options
            )
            if isinstance(host, Site):
                lender = self.watch(self._contexts[kind].new_page())
                lender.add_init_script(_LEND_THE_WORKER)
                lender.goto(f"{host.url}missing")
                await_engine(lender)
        return self._contexts[kind]

    def _new_tab(self, context, host):
        page = self.watch(context.new_page())
        page.add_init_script(_BORROW_THE_WORKER if isinstance(host, Site) else "")
        return page

    def _check_request(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:")):
            self.faults.append(f"outside request: {request.url}")

    def _check_message(self, message):
        if "Traceback" in message.text:
            self.faults.append(message.text)


def _forget(page, host):
    tools = page.context.new_cdp_session(page)
    stored = {"origin": f"http://127.0.0.1:{host.port}", "storageTypes": "local_storage"}
    tools.send("Storage.clearDataForOrigin", stored)
    tools.send("Page.resetNavigationHistory")
    tools.detach()
