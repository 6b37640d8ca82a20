"""An automaton that says whether a binary string has an even number of zeros.

Run it with `python -m samples.parity`.
"""

from gameframework import Blueprint, Fsm, FsmState


class Even(FsmState[str]):
    """The accepting state, and the default."""


class Odd(FsmState[str]): ...


PARITY = Blueprint[str](Even, Odd)
PARITY.add_transition(Even, Odd, on="0")
PARITY.add_transition(Odd, Even, on="0")
PARITY.add_transition(Even, Even, on="1")
PARITY.add_transition(Odd, Odd, on="1")


def has_even_zeros(digits: str) -> bool:
    """Raise `ValueError` for a character that no transition takes."""
    fsm = Fsm(digits, PARITY)
    fsm.start()
    for digit in digits:
        if not fsm.send(digit):
            raise ValueError(f"{digit!r} in {digits!r} is not a binary digit")
    return fsm.is_in(Even)


def main() -> None:
    for digits in "", "0", "1001", "10110", "101000", "0001":
        parity = "even" if has_even_zeros(digits) else "odd"
        print(f"{digits!r} has an {parity} number of zeros")


if __name__ == "__main__":
    main()
