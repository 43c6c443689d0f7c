"""Annotations on disk: a JSON file for each, beside its pictures. Kernels that share a state folder share them."""

import contextlib
import dataclasses
from pathlib import Path

from browserlab.annotations.model import FORMAT, Annotation
from browserlab.errors import NotFoundError, StorageError
from browserlab.files import load_versioned, save_file, save_versioned


class AnnotationStore:
    def __init__(self, home: Path) -> None:
        self.folder = home / "annotations"
        self._cache: dict[int, tuple[object, Annotation]] = {}

    def all(self) -> list[Annotation]:
        return [each for number in self._numbers() if (each := self._load(number))]

    def get(self, number: int) -> Annotation:
        if isinstance(number, int) and (annotation := self._load(number)):
            return annotation
        raise NotFoundError(f"there is no annotation {number!r}. Look at lab.annotations.")

    def add(self, annotation: Annotation, picture: bytes | None) -> Annotation:
        """Store it under the next number, which it claims from other kernels by making its file."""
        number = max(self._numbers(), default=0)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            while True:
                with contextlib.suppress(FileExistsError):
                    self._path(number := number + 1).touch(0o600, exist_ok=False)
                    break
        except OSError as error:
            raise StorageError(f"{self.folder} cannot be written ({error.strerror}). Check its permissions.") from None
        name = self.save_picture(number, "before", picture) if picture else None
        return self.save(dataclasses.replace(annotation, number=number, picture=name))

    def save(self, annotation: Annotation) -> Annotation:
        save_versioned(self._path(annotation.number), FORMAT, annotation.to_dict())
        return annotation

    def save_picture(self, number: int, when: str, data: bytes) -> str:
        return save_file(self.folder / f"{number}-{when}.png", data, private=True).name

    def picture(self, name: str | None) -> bytes | None:
        path = self.folder / Path(name or "none").name
        return path.read_bytes() if path.is_file() else None

    def delete(self, number: int) -> None:
        for path in (self._path(number), *self.folder.glob(f"{number}-*.png")):
            path.unlink(missing_ok=True)

    def _path(self, number: int) -> Path:
        return self.folder / f"{number}.json"

    def _numbers(self) -> list[int]:
        return sorted(int(path.stem) for path in self.folder.glob("*.json") if path.stem.isdecimal())

    def _load(self, number: int) -> Annotation | None:
        path = self._path(number)
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        if not status.st_size:  # Its number has only been claimed.
            return None
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        cached_stamp, annotation = self._cache.get(number, (None, None))
        if cached_stamp != stamp:
            annotation = _parse(path)
            self._cache[number] = (stamp, annotation)
        return annotation


def _parse(path: Path) -> Annotation:
    values = load_versioned(path, FORMAT)
    del values["format"]
    try:
        return Annotation.from_dict(values)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise StorageError(f"{path} is not an annotation. Mend it, or move it away.") from None
