from gameframework import Fsm
from samples.pet import PET, Doze, Pet, main


def test_the_pet_follows_the_hours_and_re_enters_on_a_repeated_one(capsys):
    main()

    assert [line.strip() for line in capsys.readouterr().out.splitlines()] == [
        *("Start", "Mochi starts dozing"),
        *("8:00", "Mochi stops dozing", "Mochi starts meditating"),
        *("12:00", "Mochi stops meditating", "Mochi starts working"),
        *("12:00", "Mochi stops working", "Mochi starts working"),
        *("8:00", "Mochi stops working", "Mochi starts meditating"),
        *("12:00", "Mochi stops meditating", "Mochi starts working"),
        *("Reset", "Mochi stops working", "Mochi starts dozing"),
    ]


def test_the_pet_ignores_an_hour_with_no_plan():
    fsm = Fsm(Pet("Mochi"), PET)
    fsm.start()

    assert fsm.send(9) is False
    assert fsm.is_in(Doze)
