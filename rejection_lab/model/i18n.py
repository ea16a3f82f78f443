"""The catalogues: interface strings in TOML, lesson prose in Markdown."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rejection_lab.model.names import Names
from sampler import InputError
from sampler.errors import messages

LANGUAGES = ("en", "ja")
_PACKAGE = Path(__file__).parent.parent
_USUAL = Names()
# A screen reader's user finds the formula box by this name, whatever is typed into it.
_NEVER_RENAMED = ("lab.formula", "lab.names", "errors.link.names")
_SECTION = re.compile(r"^<!-- (\w+) -->\n", re.MULTILINE)


def _flatten(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield f"{prefix}.{key}", value
        else:
            yield from _flatten(f"{prefix}.{key}", value)


def _files(lang: str) -> Iterator[tuple[str, Path]]:
    """Each file of a language, with the prefix of its keys: its path, or its lesson's name."""
    folder = _PACKAGE / "locales" / lang
    for path in folder.rglob("*.toml"):
        yield ".".join(path.relative_to(folder).with_suffix("").parts), path
    for path in _PACKAGE.glob(f"lessons/*/text/{lang}.*"):
        yield path.parent.parent.name, path


@cache
def catalogue(lang: str) -> dict[str, str]:
    """Every string of a language. `lab.toml` gives `lab.key`; `<!-- key -->` splits Markdown."""
    # The engine brings its own English.
    strings = {f"errors.{code}": text for code, text in messages().items()} if lang == "en" else {}
    for prefix, path in _files(lang):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".toml":
            strings.update(_flatten(prefix, tomllib.loads(text)))
            continue
        parts = _SECTION.split(text)[1:]
        for name, prose in zip(parts[::2], parts[1::2], strict=True):
            strings[f"{prefix}.prose.{name}"] = prose.strip()
    return strings


def _renamed(key: str, text: str, names: Names) -> str:
    if names == _USUAL or key in _NEVER_RENAMED:
        return text
    # The x in advice about a formula is part of an example, which must stay whole.
    return (names._replace(x="x") if key.startswith("errors.") else names).in_prose(text)


@lru_cache(maxsize=256)
def _section(lang: str, start: str, names: Names) -> dict[str, str]:
    strings = ((key, text) for key, text in catalogue(lang).items() if key.startswith(start))
    return {key.removeprefix(start): _renamed(key, text, names) for key, text in strings}


class PageError(InputError):
    """Bad input that only a page can meet, whose message is in the pages' catalogue."""

    @staticmethod
    def template(code: str) -> str:
        return catalogue("en")[f"errors.{code}"]


def browser_language(locale: str | None) -> str:
    lang = (locale or "")[:2].lower()
    return lang if lang in LANGUAGES else "en"


@dataclass(frozen=True)
class Translator:
    lang: str
    names: Names = _USUAL

    def __call__(self, key: str, /, **values: object) -> str:
        """The string, with each `{name}` that `values` has filled in. LaTeX's braces stay."""
        text = _renamed(key, catalogue(self.lang)[key], self.names)
        return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)

    def section(self, prefix: str) -> dict[str, str]:
        """All the templates under a prefix, for the browser to fill in."""
        return _section(self.lang, f"{prefix}.", self.names)

    def error(self, error: InputError, **overrides: str) -> str:
        details = error.details | overrides
        if "verdict" in details:
            details["verdict"] = self(f"fields.verdict.{details['verdict']}")
        return self(f"errors.{error.code}").format(**details)
