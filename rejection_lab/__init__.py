"""The front end of Rejection Lab: the web app, and `show`, `figure` and `link_to` for notebooks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rejection_lab.notebook import figure, link_to, show

__all__ = ["figure", "link_to", "show"]


def __getattr__(name: str) -> Any:
    """They are loaded on first use, so that importing the package costs nothing."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("rejection_lab.notebook"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
