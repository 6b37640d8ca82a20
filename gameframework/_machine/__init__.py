"""The running machine: `Fsm`, its change of state and its turn in a frame."""
