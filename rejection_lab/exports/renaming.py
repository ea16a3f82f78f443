"""A script with the visitor's symbols for f, g, M and x."""

import builtins
import keyword
import re

from rejection_lab.model.names import Names, identifier

_TOKEN = re.compile(r'#.*|f?"[^"\n]*"|\d[\w.]*|[A-Za-z_]\w*')
# R's reserved words, and the functions that a function of the same name would hide.
_TAKEN = {*keyword.kwlist, *dir(builtins), "function", "repeat", "TRUE", "FALSE", "NULL", "NA"}
_TAKEN |= {"Inf", "NaN"}


def renamed(script: str, names: Names) -> str:
    """A symbol that the script or its language already uses gets an underscore."""
    usual = {f"{log}{name}": name for name in Names() for log in ("", "log_")}
    taken = _TAKEN | set(_TOKEN.findall(script)) - set(usual)
    new: dict[str, str] = {}
    for old, symbol in zip(Names(), names, strict=True):
        name = identifier(symbol) or old
        while {name, f"log_{name}"} & taken:
            name += "_"
        taken |= {name}
        new |= {old: name, f"log_{old}": f"log_{name}"}
    return _TOKEN.sub(lambda token: new.get(token[0], token[0]), script)
