"""The running machine: `Fsm`, and one module for each thing that it can do."""
