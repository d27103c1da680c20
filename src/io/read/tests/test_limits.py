"""Input past a limit is refused quickly, under a cap on memory, with the size that was needed."""

import gzip
import resource

import numpy as np
import pytest

CAP = 400_000_000


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))


def npy_header(shape):
    header = str({"descr": "<f8", "fortran_order": False, "shape": shape}).encode()
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header


def scattered_cells(n):
    return "a,b,c,value\n" + "".join(f"a{i},b{i},c{i},1.5\n" for i in range(n))


def many_rows():
    digits = np.random.default_rng(1).choice([b"0,", b"1,"], (5000, 100), p=[0.98, 0.02])
    piece = gzip.compress(b"".join(row.tobytes() + b"\n" for row in digits))
    return piece * 400


CASES = {
    "columns": (lambda: "1," * 1_100_000 + "\n", "limit of 1000000"),
    "field": (lambda: "a,b\n1," + "x" * (17 << 20) + "\n", "limit of 16 MB"),
    "open quote": (lambda: 'a,b\n1,"x\n' + "1,2\n" * (9 << 20), "a quote opens"),
    "gzip bomb": (lambda: gzip.compress(b"\n" * (16 << 20)) * 100, "would unpack to about"),
    "rows": (many_rows, "MB of memory, and 400 MB is available"),
    "cells": (lambda: scattered_cells(5000), "would need 1e+03 GB"),
    "cells in memory": (lambda: scattered_cells(1000), "needs about 9000 MB"),
    "claimed shape": (lambda: npy_header((10**6, 10**6)), "needs 8000000000000 bytes"),
    "overflowing shape": (lambda: npy_header((2**62, 4)), "more cells than any memory"),
}


@pytest.mark.parametrize("name", CASES)
def test_refusal(read, name):
    make, cause = CASES[name]
    assert cause in read.complaint(make(), preexec_fn=capped, timeout=60)
