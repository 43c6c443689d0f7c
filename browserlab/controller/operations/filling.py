"""Filling."""

from browserlab.controller.operations import Operations


class Filling(Operations):
    pass
