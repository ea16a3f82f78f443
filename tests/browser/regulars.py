"""Visitors who have been before, so that a test need not wait for what a first visit loads.

Their browser has the files and their compiled code on disk. On the site, one real worker also
serves all their pages, as one process does for the app.
The pages of test_static_site.py start their own.
"""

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
    """`faults` collects what the shared workers report of Python's exceptions."""

    def __init__(self, browser, folders):
        self._browser, self._folders, self._contexts, self.faults = browser, folders, {}, []

    def new_page(self, host, options):
        if (kind := (host.url, str(options))) not in self._contexts:
            self._contexts[kind] = self._browser.browser_type.launch_persistent_context(
                self._folders.mktemp("profile"), **self._browser.options, **options
            )
            if isinstance(host, Site):
                lender = self._contexts[kind].new_page()
                lender.on("console", self.note_fault)
                lender.add_init_script(_LEND_THE_WORKER)
                lender.goto(f"{host.url}missing")
                await_engine(lender)
        context = self._contexts[kind]
        context.set_offline(False)
        page = context.new_page()
        page.add_init_script(_BORROW_THE_WORKER if isinstance(host, Site) else "")
        forget = {"origin": f"http://127.0.0.1:{host.port}", "storageTypes": "local_storage"}
        context.new_cdp_session(page).send("Storage.clearDataForOrigin", forget)
        return page

    def close(self):
        for context in self._contexts.values():
            context.close()

    def note_fault(self, message):
        if "Traceback" in message.text:
            self.faults.append(message.text)
