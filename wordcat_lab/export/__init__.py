"""Results in the forms that other programs read. A failed write leaves the earlier file whole."""

from wordcat_lab.lazy import on_first_use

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
__getattr__, __dir__ = on_first_use(__name__, _HOMES)
