"""Whether a function may change anything that outlives its call.

The ways through a helper are run one after another on the same objects, which is right only if
none of them leaves a mark there.
"""

import dis
from functools import lru_cache
from types import CodeType

_STORES = {
    "STORE_ATTR",
    "STORE_SUBSCR",
    "STORE_SLICE",
    "STORE_GLOBAL",
    "DELETE_ATTR",
    "DELETE_SUBSCR",
}
_CHANGERS = {
    "append", "extend", "insert", "pop", "popitem", "remove", "clear", "update", "setdefault",
    "sort", "reverse", "fill", "put", "setattr", "next", "add", "discard",
}  # fmt: skip


@lru_cache(maxsize=512)
def may_change_state(code: CodeType) -> bool:
    for step in dis.get_instructions(code):
        if step.opname in _STORES or (
            step.opname == "STORE_DEREF" and step.argval in code.co_freevars
        ):
            return True
    inner = (part for part in code.co_consts if isinstance(part, CodeType))
    return not _CHANGERS.isdisjoint(code.co_names) or any(map(may_change_state, inner))
