"""Random blueprints. Their states keep no data: every hook reports to `fsm.owner`, a `Pawn`."""

from types import new_class

from gameframework import ANY, DONE, POP, Blueprint, FsmState, Timer, at, every, hook

EVENTS = range(3)
# Mostly whole numbers of frames, where rounding decides the frame on which a timer fires.
DELAYS = [0, 1 / 60, 0.05, 0.1, 0.1, 0.123, 0.25, 0.25, 0.5, 1.0, 7200.0]
TIMERS = [Timer("short", 0.1), Timer("long", 0.5), Timer("repeating", 0.25, repeat=True)]

# For each optional hook: the feature that it belongs to, and the share of states that have it.
OPTIONAL_HOOKS = {
    "on_update": ("updates", 0.2),
    "on_event": ("events", 0.3),
    "on_pause": ("stack", 0.7),
    "on_resume": ("stack", 0.7),
    "can_leave": ("requests", 0.3),
    "on_fade": ("fades", 0.4),
    "on_save": ("saves", 0.3),
}


def reporter(name, kind):
    def report(state, fsm, /, *args, **kwargs):
        return fsm.owner.react(fsm, name, kind, *args, *kwargs.items())

    return report


def needy_entry(name):
    def on_enter(state, fsm, value):
        fsm.owner.react(fsm, name, "on_enter", value)

    return on_enter


def script_of(name):
    async def on_run(state, fsm):
        await fsm.owner.run_script(fsm, name)

    return on_run


class Scene(FsmState):
    """The base of every state, with the game's own hooks."""

    def step(self, fsm):
        fsm.owner.react(fsm, type(self).__name__, "step")

    @hook(while_paused=True, while_covered=True)
    def draw(self, fsm):
        fsm.owner.react(fsm, type(self).__name__, "draw")


def guard(fsm, *event):
    return fsm.owner.react(fsm, fsm.current_state_name, "guard", *event)


def transition_action(fsm, *event):
    fsm.owner.react(fsm, fsm.current_state_name, "action", *event, fsm.next_state.__name__)


def sample_delay(fsm):
    fsm.owner.react(fsm, fsm.current_state_name, "sample")
    return fsm.owner.world.dice.choice(DELAYS)


def parent_of(name):
    """`B1A` is state A of region 1 of B. A state of the root machine gives an empty string."""
    return name[:-2]


class Plan:
    """A random `blueprint`, with its `states` at every depth and each one's `siblings` by name."""

    def __init__(self, dice, features, declare=Blueprint):
        self._dice, self._features, self._declare = dice, features, declare
        self.states, self.siblings = [], {}
        # A variant is declared with blank states at its root, whose places the real ones take.
        self._blanks = {}
        self._is_variant = self._has("variants", 0.3)
        levels = []
        self.blueprint = self._make_level("", levels)
        for blueprint, group in levels:
            for _ in range(dice.randrange(2 * len(group) + 1)):
                source, target, options = self.choose_transition(group, self._blanks)
                blueprint.add_transition(source, target, **options)
        if self._is_variant:
            self.blueprint = self.blueprint.extend(*self._blanks)
            self.blueprint.remove_transition(*dice.choices(self.siblings["A"], k=2))

    def choose_transition(self, group, blanks=()):
        """Return a source in `group`, a target and options for `add_transition`."""
        dice = self._dice
        source = ANY if dice.random() < 0.12 else dice.choice(group)
        target = dice.choice(self.states if dice.random() < 0.15 else group)
        options = {"priority": dice.choice([0, 0, 1])}
        if target.needs_value or self._has("events", 0.35):
            options["on"] = dice.choice([*EVENTS, int])
            options["pass_event"] = target.needs_value or self._has("arguments", 0.5)
            options["defer"] = self._has("requests", 0.3)
        elif self._has("countdowns", 0.1):
            options["on"] = dice.choice(TIMERS)
        elif self._has("finals", 0.2) and source is not ANY and source.can_be_done:
            options["on"] = DONE
        if self._has("timers", 0.25 if "on" in options else 0.9):
            options["after"] = sample_delay if dice.random() < 0.25 else dice.choice(DELAYS)
        if self._has("guards", 0.2) or not options.keys() & {"on", "after"}:
            options["when"] = guard
        if "on" not in options and self._has("junctions", 0.15):
            options |= {"immediate": True, "after": None, "when": guard}
        if self._has("actions", 0.3):
            options["action"] = transition_action
        if self._has("countdowns", 0.15):
            options["cooldown"] = dice.choice(TIMERS[:2])
        if not options.get("defer"):
            options["force"] = self._has("requests", 0.2)
        if self._has("stack", 0.3):
            way = dice.choice(["push", "replace", "pop"])
            if way == "pop":
                target = POP
                options.pop("defer", None)
                options.pop("pass_event", None)
            else:
                options[way] = True
        source, target, excluded = (
            each.__base__ if each in blanks else each for each in (source, target, group[-1])
        )
        if source is ANY and self._has("exclusions", 0.5):
            source = ANY.excluding(excluded)
        return source, target, options

    def _has(self, feature, share):
        return feature in self._features and self._dice.random() < share

    def _make_level(self, prefix, levels):
        dice = self._dice
        names = [prefix + letter for letter in "ABCD"[: dice.randint(2, 3 if prefix else 4)]]
        parents = [name for name in names if self._has("nesting", 0.3 / len(name) ** 0.5)]
        parents = parents if len(prefix) < 4 else []
        group = [self._make_state(name, name in parents) for name in names]
        self.states += group
        self.siblings |= dict.fromkeys(names, group)
        declared = [self._blanks.get(each, each) for each in group]
        blueprint = self._declare(
            *declared,
            fade_time=0.1 if self._has("fades", 0.2) else 0.0,
            transitions_first=self._has("transitions first", 0.3),
            carry_time=not prefix and self._has("carried time", 0.3),
        )
        levels.append((blueprint, group))
        for name, state in zip(names, declared, strict=True):
            if name in parents:
                regions = range(dice.randint(1, 2))
                children = [self._make_level(f"{name}{region}", levels) for region in regions]
                history = "deep" if self._has("deep history", 0.3) else self._has("history", 0.5)
                blueprint.nest(state, *children, history=history)
        return blueprint

    def _make_state(self, name, is_parent):
        dice = self._dice
        hooks = ["on_enter", "on_leave"]
        hooks += [kind for kind, odds in OPTIONAL_HOOKS.items() if self._has(*odds)]
        if "saves" in self._features:
            hooks.append("on_restore")
        if "births" in self._features:
            hooks += ["on_init", "on_destroy"]
        body = {kind: reporter(name, kind) for kind in hooks}
        body["needs_value"] = not (is_parent or name.endswith("A")) and self._has("arguments", 0.2)
        if body["needs_value"]:
            body["on_enter"] = needy_entry(name)
        if self._has("scripts", 0.25):
            body["on_run"] = script_of(name)
            body["restartable"] = self._has("restarts", 0.7)
        for cue in at, every:
            if self._has("cues", 0.15):
                seconds = dice.choice(DELAYS if cue is at else DELAYS[2:])
                body[cue.__name__] = cue(seconds)(reporter(name, cue.__name__))
        if self._has("fades", 0.08):
            body["fade_out_time"] = 0.05
        body["is_final"] = not name.endswith("A") and self._has("finals", 0.1 * len(name))
        body["can_be_done"] = is_parent or "on_run" in body
        base = new_class(f"Blank{name}", (Scene,)) if self._is_variant and len(name) == 1 else Scene
        state = new_class(name, (base,), exec_body=lambda namespace: namespace.update(body))
        if base is not Scene:
            self._blanks[state] = base
        return state
