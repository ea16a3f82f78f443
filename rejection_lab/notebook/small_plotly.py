"""Plotly's bundle without the maps, 3D scenes and other kinds of trace that the player never draws.

Each output of `show` must stand alone, as cells are rerun, moved and deleted. So each carries
Plotly, and this cuts it to under half. The bundle is esbuild's: a row of modules, each a
function that is called to import it, of which the last registers every kind of trace.
"""

import re
from functools import cache

from rejection_lab.assets import plotly_path

_NAME = r"[\w$]+"
_LAST_MODULE = re.compile(
    rf"var {_NAME}=(?P<wrapper>{_NAME})\(\({_NAME},{_NAME}\)=>\{{var ({_NAME})={_NAME}\(\);"
    rf"\2\.register\(\[(?P<traces>(?:{_NAME}\(\),?)+)\]\)"
)
_IMPORTED = re.compile(rf"(?<![\w$.])({_NAME})\(\)")
# Where an ES module has been bundled, it follows its neighbour without a heading.
_DEFINED = re.compile(rf"(?<![\w$.])({_NAME})={_NAME}\(\(\)=>")


@cache
def small_plotly() -> bytes:
    """A bundle that is laid out in some other way is returned whole."""
    bundle = plotly_path().read_text("utf-8")
    if (last := _LAST_MODULE.search(bundle, max(bundle.rfind(".register([") - 200, 0))) is None:
        return bundle.encode()
    ending = bundle[last.start() : last.start("traces")] + bundle[last.end("traces") :]
    heading = (
        rf"(?<=[;}}])(?=var ({_NAME})={re.escape(last['wrapper'])}\((?:\([\w$,]*\)|{_NAME})=>)"
    )
    opening, *rest = re.split(heading, bundle[: last.start()])
    modules = dict(zip(rest[::2], rest[1::2], strict=True))
    homes = {inner: name for name, code in modules.items() for inner in _DEFINED.findall(code)}
    homes |= {name: name for name in modules}
    needed, waiting = set[str](), [opening, ending]
    while waiting:
        found = {homes[name] for name in _IMPORTED.findall(waiting.pop()) if name in homes}
        waiting += (modules[name] for name in found - needed)
        needed |= found
    return "".join(
        [opening, *(modules[name] for name in modules if name in needed), ending]
    ).encode()
