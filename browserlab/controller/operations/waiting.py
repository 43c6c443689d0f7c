"""Waiting."""

from browserlab.controller.operations import Operations


class Waiting(Operations):
    pass
