"""The requests that wait in a tree. `requests` decides when they are granted."""

from __future__ import annotations

from .execution import begin_edit
from .machine import Machine, Request, own_features


def add(request: Request, *, is_oldest: bool = False) -> None:
    root = request.domain._root
    begin_edit(root, "request a state")
    features = own_features(root)
    older = features.requests
    features.requests = (request, *older) if is_oldest else (*older, request)
    features.has_requests = True


def withdraw(request: Request) -> None:
    features = request.domain._root._features
    if request in features.requests:
        features.requests = tuple([each for each in features.requests if each is not request])
        features.has_requests = bool(features.requests)


def request_of(machine: Machine) -> Request | None:
    """The oldest request that was made of this machine, or that would change it."""
    for request in machine._root._features.requests:
        if request.concerns(machine):
            return request
    return None


def drop(machine: Machine) -> None:
    while (request := request_of(machine)) is not None:
        withdraw(request)
