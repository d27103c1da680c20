"""Times pandas on a CSV file, or openpyxl on a workbook: peer.py FILE."""

import json
import sys
import time

import openpyxl
import pandas as pd


def count_rows(path: str) -> int:
    if path.endswith(".xlsx"):
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        return len(list(book.worksheets[0].iter_rows(values_only=True)))
    # Its default, which is its fastest setting, and does not round correctly.
    return len(pd.read_csv(path))


started = time.perf_counter()
n_rows = count_rows(sys.argv[1])
print(json.dumps({"seconds": time.perf_counter() - started, "rows": n_rows}))
