from itertools import product

import pytest

from samples.parity import has_even_zeros, main


def test_the_sample_accepts_or_rejects_each_string(capsys):
    main()

    assert capsys.readouterr().out.splitlines() == [
        "'' has an even number of zeros",
        "'0' has an odd number of zeros",
        "'1001' has an even number of zeros",
        "'10110' has an even number of zeros",
        "'101000' has an even number of zeros",
        "'0001' has an odd number of zeros",
    ]


@pytest.mark.parametrize("length", range(7))
def test_the_automaton_agrees_with_counting_on_every_string(length):
    for digits in map("".join, product("01", repeat=length)):
        assert has_even_zeros(digits) == (digits.count("0") % 2 == 0), digits


def test_a_character_that_is_not_a_binary_digit_is_refused():
    with pytest.raises(ValueError, match="'2' in '102' is not a binary digit"):
        has_even_zeros("102")
