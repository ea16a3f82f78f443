"""The symbols for f, g, M and x, which differ from book to book."""

import re
import unicodedata
from typing import NamedTuple

_TILDE = "\u0303"
_GREEK = {unicodedata.name(letter).split()[-1].lower(): letter for letter in "αβγδζηθκμξπρστφψω"}
_GREEK |= {"lambda": "λ"}
_SYMBOL = re.compile(r"([^\W\d_]{1,10})_?(\d{0,2})([~\u0303]?)(?:\^?\{?([*'])\}?)?")
_TILDE_COMMAND = re.compile(r"\\(?:wide)?tilde ?\{?(\\?\w+)\}?")
_HEAD = re.compile(
    r"\s*\$*([^()\s=]{1,24}(?: \w)?)\s*(?:\\left)?\([^()]{1,30}\)\s*(?:=|∝|\\propto)"
)
# A symbol that stands alone in a sentence: not in a word, a {placeholder} or `code`.
_IN_PROSE = re.compile(r"`[^`]*`|\{\w+\}|(?<![A-Za-z])(Mg|[fgMx])(?![A-Za-z])")
_IN_LATEX = re.compile(r"\\(?:text|mathrm|operatorname)\{[^{}]*\}|\\[A-Za-z]+|.")


class Names(NamedTuple):
    """Each is letters, then perhaps digits, a tilde and a star or a prime; none is ever markup."""

    f: str = "f"
    g: str = "g"
    M: str = "M"
    x: str = "x"

    @property
    def text(self) -> str:
        return ",".join(self).replace(_TILDE, "~")

    def in_prose(self, sentence: str) -> str:
        gap = " " * (sum(map(str.isalpha, self.M + self.g)) > 2)
        symbols = {**self._asdict(), "Mg": self.M + gap + self.g}
        return _IN_PROSE.sub(lambda found: symbols.get(found[1], found[0]), sentence)

    def in_latex(self, formula: str, variable: str = "x") -> str:
        """The formula with our x in the place of its own variable, unless ours is taken."""
        tokens, old, new = _IN_LATEX.findall(formula), latex(variable), latex(self.x)
        if new in tokens:
            return formula
        return "".join(f"{{{new}}}" if token == old else token for token in tokens)


BOOKS = {
    "robert": Names(),
    "ross": Names(M="c"),
    "bishop": Names(f"p{_TILDE}", "q", "k", "z"),
    "mackay": Names("P*", "Q*", "c"),
    "gelman": Names("p", x="θ"),
}


def _symbol(typed: str) -> str | None:
    text = _TILDE_COMMAND.sub(r"\1~", unicodedata.normalize("NFKD", typed).strip().strip("$"))
    if not (found := _SYMBOL.fullmatch(text.removeprefix("\\"))):
        return None
    letters, digits, tilde, mark = found.groups("")
    return _GREEK.get(letters, letters) + _TILDE * bool(tilde) + digits + mark


def read_names(text: str) -> Names | None:
    """From a list such as `p~,q,k,z`, where a blank keeps the usual symbol; None if it is bad."""
    text = unicodedata.normalize("NFKC", text).strip()
    typed = re.split(r"[,、;]" if re.search("[,、;]", text) else r"\s+", text)
    usual = Names()
    if len(typed) > len(usual):
        return None
    symbols = [_symbol(one) if one.strip() else usual[place] for place, one in enumerate(typed)]
    names = Names(*filter(None, symbols))
    # u is the uniform number.
    return names if all(symbols) and len({*names, "u"}) > len(names) else None


def implied_names(f: str, variable: str) -> Names:
    """Those of a formula such as `p(θ) ∝ …`. A book that calls f so also gives its g and M."""
    head = _HEAD.match(unicodedata.normalize("NFKC", f[:100]))
    name = (head and _symbol(head[1])) or "f"
    book = next((names for names in BOOKS.values() if names.f == name), Names())
    is_letter = sum(map(str.isalpha, name)) == 1
    return read_names(f"{name * is_letter},{book.g},{book.M},{variable}") or Names()


def _parts(symbol: str) -> tuple[str, str, bool, str]:
    letters = "".join(filter(str.isalpha, symbol))
    digits = "".join(filter(str.isdigit, symbol))
    return letters, digits, _TILDE in symbol, symbol[-1] * (symbol[-1] in "*'")


def latex(symbol: str) -> str:
    letters, digits, has_tilde, mark = _parts(symbol)
    spelled = {letter: rf"\{name}" for name, letter in _GREEK.items()}
    base = spelled.get(letters, letters if len(letters) == 1 else rf"\mathrm{{{letters}}}")
    base = rf"\tilde{{{base}}}" if has_tilde else base
    return base + f"_{{{digits}}}" * bool(digits) + mark.replace("*", "^{*}")


def identifier(symbol: str) -> str | None:
    """A name for it in Python and R, if it has one in plain letters."""
    letters, digits, has_tilde, mark = _parts(symbol)
    base = next((name for name, letter in _GREEK.items() if letter == letters), letters)
    suffix = "_tilde" * has_tilde + {"*": "_star", "'": "_prime", "": ""}[mark]
    return base + digits + suffix if base.isascii() else None
