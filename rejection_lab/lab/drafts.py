"""What the Lab keeps in `Visit.drafts`. A draft counts only beside the f or g that it was for."""

from rejection_lab.model.cache import shared
from rejection_lab.model.visit import Visit
from sampler import InputError
from sampler.expr import Node
from sampler.families import Family
from sampler.parsing import as_family, as_table, read_table

# An f that was typed, and so stays in the formula box even if it is a family or a table.
TYPED_F = "typed f"
# A table as it was pasted, and the f that it stands for.
TABLE, TABLE_F = "table", "table f"
# A g that the visitor picked, and whether g is being given as text.
PICKED_G, TYPED_G = "picked g", "typed g"
# A g, and its parameters as they were typed, one a line.
PARTS_G, G_PARTS = "parts g", "g parts"
TYPED = "typed"


@shared
def family_of(f: str) -> tuple[Family, tuple[Node, ...]] | None:
    return as_family(f)


_table_of = shared(as_table)
_read_table = shared(read_table)


def natural_mode(f: str) -> str:
    return "family" if family_of(f) else "table" if _table_of(f) else "formula"


def mode(visit: Visit) -> str:
    """How f is being given: as a `formula`, a `family` or a `table`."""
    f = visit.link["f"]
    return "formula" if visit.drafts.get(TYPED_F) == f else natural_mode(f)


def table(visit: Visit) -> tuple[str, InputError | None]:
    """The text for the table box, and the slip in it if there is one."""
    f = visit.link["f"]
    if mode(visit) != "table" or visit.drafts.get(TABLE_F) != f:
        return _table_of(f) or "", None
    try:
        _read_table(visit.drafts[TABLE])
    except InputError as error:
        return visit.drafts[TABLE], error
    return visit.drafts[TABLE], None
