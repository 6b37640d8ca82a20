import gc
import weakref
from unittest import mock

import pytest

from gameframework.batch import BatchManager, BatchState, FsmBatch

from .conftest import C


class Base(BatchState):
    pass


class Plain(Base):
    pass


def live_a_frame(script):
    batch = FsmBatch(script, Plain(), C(), capacity=1)
    batch.add_transition(Plain, C)
    batch.spawn(1)
    batch.update(0.5)
    return batch


@pytest.mark.parametrize("autospec", [None, True])
@pytest.mark.parametrize("cls", [Plain, Base, BatchState])
@pytest.mark.parametrize("hook", ["on_enter", "on_update", "on_leave", "can_leave"])
def test_a_patched_hook_applies_to_later_batches_and_goes_with_the_patch(
    script, hook, cls, autospec
):
    live_a_frame(script)
    with mock.patch.object(cls, hook, autospec=autospec, return_value=True) as patched:
        during = live_a_frame(script)
    assert patched.call_count == 1

    during.change_state(0, Plain)
    during.update(0.5)
    after = live_a_frame(script)
    assert (patched.call_count, during.tags[0], after.tags[0]) == (1, 1, 1)


@pytest.mark.parametrize("ending", ["shutdown", "remove"])
def test_nothing_keeps_a_crowd_whose_own_methods_were_its_hooks(ending):
    class Crowd:
        def move(self, batch, rows, dt, real_dt): ...

        def is_tired(self, batch, rows):
            return False

    crowd, manager = Crowd(), BatchManager()
    state = type("Move", (BatchState,), {"on_update": crowd.move})
    batch = manager.add(FsmBatch(crowd, state(), capacity=1))
    batch.add_transition(state, state, when=crowd.is_tired)
    batch.spawn(1)
    manager.update(0.5)
    batch.shutdown() if ending == "shutdown" else manager.remove(batch)

    watch = weakref.ref(crowd)
    del crowd, state, batch
    gc.collect()
    assert watch() is None
