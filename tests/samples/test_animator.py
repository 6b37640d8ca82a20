from gameframework import Fsm
from samples.animator import ANIMATOR, Glide, Jump, Sprite, main, play


def test_the_clips_follow_the_parameters_and_the_edits(capsys):
    main()

    assert capsys.readouterr().out.splitlines() == [
        "On foot",
        "  stand  Idle       Idle clip at 1.0 s",
        "  stroll Move/Walk  Walk clip at 0.9 s",
        "  sprint Move/Run   Run clip at 0.9 s",
        "  leap   Jump       Jump clip at 0.9 s",
        "  land   Idle       Idle clip at 0.9 s",
        "With a cape",
        "  leap   Glide      Glide clip at 0.4 s",
        "  land   Idle       Idle clip at 0.9 s",
        "Without the cape",
        "  leap   Jump       Jump clip at 0.9 s",
        "  land   Idle       Idle clip at 0.9 s",
    ]


def test_one_sprite_s_cape_does_not_make_another_glide():
    caped, plain = Fsm(Sprite(), ANIMATOR), Fsm(Sprite(), ANIMATOR)
    caped.add_state(Glide())
    caped.add_transition(Jump, Glide, after=0.5)

    for fsm in caped, plain:
        fsm.start()
        play(fsm, "leap", grounded=False)

    assert (caped.owner.clip, plain.owner.clip) == ("Glide", "Jump")
