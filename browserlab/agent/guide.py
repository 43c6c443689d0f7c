"""The guide for a model. It is SKILL.md, beside this file."""

from importlib import resources


def skill() -> str:
    return resources.files(__package__).joinpath("SKILL.md").read_text(encoding="utf-8")


def guide() -> str:
    return skill().split("---\n", 2)[2].strip()
