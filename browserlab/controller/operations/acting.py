"""Acting."""

from browserlab.controller.operations import Operations


class Acting(Operations):
    pass
