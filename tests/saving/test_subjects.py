import weakref
from unittest.mock import Mock

import pytest

from gameframework import Fsm, FsmState
from gameframework.saving import SnapshotError, checkpoint, restore, snapshot


class Idle(FsmState): ...


def mock_of(fsm):
    # With a mock for its parent too, a call that took it for a machine would never return.
    return Mock(spec=fsm, _parent=None)


@pytest.mark.parametrize("imitate", [mock_of, weakref.proxy])
@pytest.mark.parametrize(
    ("name", "call"),
    [("checkpoint", checkpoint), ("snapshot", snapshot), ("restore", lambda x: restore(x, {}))],
)
def test_a_mock_or_a_proxy_of_a_machine_is_refused(name, call, imitate):
    fsm = Fsm(1, Idle())
    fsm.start()
    with pytest.raises(SnapshotError, match=f"^{name} got "):
        call(imitate(fsm))
