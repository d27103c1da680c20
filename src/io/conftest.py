"""Shows the tests what the reader made of a file, through `manyway inspect`."""

import json

import pytest


class Reading:
    def __init__(self, found):
        self.found = found
        self.problems = " ".join(found["problems"])
        self.cells = {column["name"]: column["first"] for column in found["columns"]}
        self.roles = {column["name"]: column["role"] for column in found["columns"]}
        self.labels = {
            column["name"]: column.get("first_as_labels", column["first"])
            for column in found["columns"]
        }


class Reader:
    """Takes a path, or the text or bytes of a file."""

    def __init__(self, manyway):
        self.manyway = manyway

    def run(self, file, *words, **settings):
        if isinstance(file, str):
            file = file.encode()
        if isinstance(file, bytes):
            path = self.manyway.folder / "données 1.csv"
            path.write_bytes(file)
            file = path
        return self.manyway.run("inspect", file, "--json", "--rows", 10**6, *words, **settings)

    def __call__(self, file, *words, **settings):
        process = self.run(file, *words, **settings)
        assert process.returncode == 0, process.stderr
        return Reading(json.loads(process.stdout))

    def complaint(self, file, *words, status=1, **settings):
        """Why the file is refused, or would stop a run."""
        process = self.run(file, *words, **settings)
        if process.returncode == 0:
            return Reading(json.loads(process.stdout)).problems
        assert process.returncode == status, process.stderr
        return " ".join(process.stderr.split())


@pytest.fixture
def read(manyway):
    return Reader(manyway)
