"""Results in the forms that other programs read. A failed write leaves the earlier file whole."""

from importlib import import_module
from typing import Any

# Public name → the module that defines it. No module may share a function's name.
_HOMES = {
    "figure": "figures",
    "graphml": "graphs",
    "newick": "trees",
    "paths": "trees",
    "read_table": "tables",
    "report": "reports",
    "table": "tables",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
