"""A division written with enough digits that it can be checked on a calculator."""

_MOST_PLACES = 12


def by_hand(top: float, bottom: float, places: int) -> tuple[str, str, str]:
    """The two numbers and their quotient. Only the two get more than `places` decimals."""
    quotient = f"{top / bottom:.{places}f}"
    for more in range(places, _MOST_PLACES):
        over, under = round(top, more), round(bottom, more)
        if under and f"{over / under:.{places}f}" == quotient:
            break
    return f"{top:.{more}f}", f"{bottom:.{more}f}", quotient
