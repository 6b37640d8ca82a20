"""Checks the laws of one machine's hooks as they run."""

import math

from .plans import parent_of

# Hooks of a state that is current, under parents that are all current.
ON_TOP = {"on_update", "on_event", "on_run", "resumed", "predicate", "guard", "sample"}
ON_TOP |= {"at", "every", "when", "step"}
# A state fades after it has left, and a script that leaves its state runs on to its next await.
ANY_TIME = {"on_fade", "finally", "observer", "callback", "action"}


class InvariantChecker:
    """Notes each broken law in `violations`, since the library may catch what a hook raises."""

    def __init__(self, violations):
        self._violations = violations
        self.visits, self.initialised, self.callbacks = set(), [], 0
        self.updated = set()
        """The machines, by their states' prefix, that have had an `on_update` in this frame."""

    def require(self, is_true, *law):
        if not is_true:
            self._violations.append(law)

    def see(self, fsm, state, hook):
        if hook == "on_init":
            self.initialised.append(state)
        elif hook == "on_destroy":
            self.require(state not in self.visits, "destroyed before it left", state)
            self.require(state in self.initialised, "destroyed with no on_init", state)
            self.forget(state)
        elif hook not in ANY_TIME:
            self._see_in_visit(fsm, state, hook)

    def forget(self, state):
        if state in self.initialised:
            self.initialised.remove(state)

    def _see_in_visit(self, fsm, state, hook):
        begins, parent = hook in ("on_enter", "on_restore"), parent_of(state)
        self.require((state in self.visits) != begins, "out of turn", state, hook)
        if self.initialised:  # in some games no state has an on_init
            self.require(state in self.initialised, "used before its on_init", state, hook)
        self.require(not parent or parent in self.visits, "its parent has left", state, hook)
        if begins:
            self.visits.add(state)
        elif hook == "on_leave":
            self.visits.discard(state)
        elif hook == "on_update":
            self.require(state[:-1] not in self.updated, "a second update", state)
            self.updated.add(state[:-1])
        while hook in ON_TOP and fsm is not None:
            self.require(fsm.current_state_name == state, "covered", state, hook)
            fsm, state = fsm.parent, parent_of(state)

    def see_at_rest(self, root):
        """Between calls, what the machine says of itself agrees with the hooks that it ran."""
        active = {type(state).__name__ for state in root.active_states(covered=True)}
        self.require(active == self.visits, "active but not entered", active, set(self.visits))
        machines = [root] if root.is_running else []
        for fsm in machines:
            total = sum(fsm.weight(type(state)) for state in fsm.get_all_states())
            self.require(math.isclose(total, 1), "weights do not sum to 1", total)
            self.require(fsm.next_state is None, "bound for a state while at rest")
            machines += fsm.children

    def see_the_end(self):
        owed = self.visits, self.initialised, self.callbacks
        self.require(not any(owed), "still owed a leave, a destroy or a callback", *owed)
