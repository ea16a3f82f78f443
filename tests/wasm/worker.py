"""Runs Python on exactly the files that the site ships, under Node.js."""

import pickle
import shutil
import subprocess
import zipfile
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from rejection_lab.hosts.site import engine, suppliers

HERE = Path(__file__).parent
# Playwright brings its own, so the tests need no other.
NODE = shutil.which("node", path=Path(find_spec("playwright").origin).parent / "driver")
# What only the tests need. It lies apart, and last on the path.
PACKAGES = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py", "mpmath")
STANDARD = ("unittest/",)
# The plug-ins left out need file descriptors, or modules that the site lacks.
OPTIONS = ["-q", "--tb=short", "--noconftest", "--import-mode=importlib", "--capture=sys"]
OPTIONS += [f"-pno:{name}" for name in ("faulthandler", "junitxml", "doctest", "debugging")]
# Half of Node's usual, because a browser gives a worker less stack than a page.
STACK_KILOBYTES = 492


class Worker:
    def __init__(self, folder):
        self.folder = folder
        self.testing = folder / "testing"
        self._add_the_site()
        self._add_the_tests()

    def _add_the_site(self):
        files = {path: data for pack in engine.packs().values() for path, data in pack.items()}
        with zipfile.ZipFile(self.folder / "python_stdlib.zip", "w") as standard:
            for path, data in files.items():
                name = path.removeprefix(f"{engine.LIBRARY}/")
                if name == path or path.startswith(engine.PACKAGES):
                    write(self.folder / name, data)
                else:
                    standard.writestr(name, data)

    def _add_the_tests(self):
        pyodide = suppliers.PYODIDE.files()
        write(self.folder / "pyodide-lock.json", pyodide["pyodide-lock.json"])
        for name, data in suppliers.unzip(BytesIO(pyodide["python_stdlib.zip"])).items():
            if name.startswith(STANDARD):
                write(self.testing / name, data)
        unwanted = shutil.ignore_patterns("__pycache__", "tests")
        shutil.copytree(HERE.parent, self.testing / "tests", ignore=unwanted)
        for source in (Path(find_spec(name).origin) for name in PACKAGES):
            if source.name == "__init__.py":
                shutil.copytree(source.parent, self.testing / source.parent.name, ignore=unwanted)
            else:
                shutil.copy(source, self.testing)

    def run(self, code):
        """What the code prints."""
        start = "import os, sys; os.chdir('/testing'); sys.path.append('/testing')\n"
        # Bytecode is kept, so that a second run starts sooner.
        start += "sys.dont_write_bytecode = False\n"
        start += "from rejection_lab.hosts.site import compiled; compiled.load()\n"
        command = [NODE, f"--stack-size={STACK_KILOBYTES}", HERE / "run.mjs", self.folder]
        done = subprocess.run(
            command, input=start + code, capture_output=True, encoding="utf-8", timeout=600
        )
        assert done.returncode == 0, done.stdout[-10_000:] + done.stderr[-10_000:]
        return done.stdout

    def results(self, tasks):
        """For each function, its results there on each of its tuples of arguments."""
        exchange = self.testing / "exchange"
        exchange.write_bytes(pickle.dumps(tasks))
        self.run("""import pathlib, pickle
exchange = pathlib.Path("exchange")
tasks = pickle.loads(exchange.read_bytes())
exchange.write_bytes(pickle.dumps({job: [job(*one) for one in tasks[job]] for job in tasks}))""")
        return pickle.loads(exchange.read_bytes())

    def pytest(self, names):
        """Fails, with pytest's report, unless these tests exist and pass there."""
        self.run(f"import pytest; assert pytest.main({[*OPTIONS, *names]!r}) == 0")


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
