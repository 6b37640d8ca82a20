import pytest

from gameframework import Fsm
from samples.blend import CLIPS, MOVES, Rig, Run, Walk, main


def test_the_bars_follow_a_fade_that_a_jump_interrupts(capsys):
    main()

    assert capsys.readouterr().out.splitlines() == [
        "            Walk             Run              Jump             Stride",
        "0.1 s       ########## 1.00  .......... 0.00  .......... 0.00  0.70 m",
        "0.2 s run   ########.. 0.80  ##........ 0.20  .......... 0.00  0.86 m",
        "0.3 s       ######.... 0.60  ####...... 0.40  .......... 0.00  1.02 m",
        "0.4 s       ####...... 0.40  ######.... 0.60  .......... 0.00  1.18 m",
        "0.5 s jump  ###....... 0.32  #####..... 0.48  ##........ 0.20  0.94 m",
        "0.6 s       ##........ 0.24  ####...... 0.36  ####...... 0.40  0.71 m",
        "0.7 s       ##........ 0.16  ##........ 0.24  ######.... 0.60  0.47 m",
        "0.8 s       #......... 0.08  #......... 0.12  ########.. 0.80  0.24 m",
        "0.9 s       .......... 0.00  .......... 0.00  ########## 1.00  0.00 m",
        "1.0 s       .......... 0.00  .......... 0.00  ########## 1.00  0.00 m",
        "1.1 s       .......... 0.00  .......... 0.00  ########## 1.00  0.00 m",
        "1.2 s       #####..... 0.50  .......... 0.00  #####..... 0.50  0.35 m",
        "1.3 s       ########## 1.00  .......... 0.00  .......... 0.00  0.70 m",
        "1.4 s       ########## 1.00  .......... 0.00  .......... 0.00  0.70 m",
    ]


def test_the_rig_is_told_every_weight_and_ends_with_exact_ones():
    rig = Rig({Walk: 1.0})
    fsm = Fsm(rig, MOVES)
    fsm.start()
    fsm.send("run")

    for _ in range(4):
        fsm.update(0.13)
        told = [rig.weights.get(clip, 0.0) for clip in CLIPS]
        assert told == pytest.approx([fsm.weight(clip) for clip in CLIPS])

    assert rig.weights == {Walk: 0.0, Run: 1.0}


def test_the_rig_follows_a_change_with_no_fade():
    rig = Rig({Walk: 1.0})
    fsm = Fsm(rig, MOVES)
    fsm.fade_time = 0
    fsm.start()
    fsm.send("run")

    assert rig.weights == {Walk: 0.0, Run: 1.0}
