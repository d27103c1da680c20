"""Delimited text gives the result of the clean file, or a message that names the cause."""

import csv
import gzip
import io
import json
import os
import random

import numpy as np
import pandas as pd
import pytest

CLEAN = "id,x,y\na,1.5,-2\nb,,1234.25\nc,0.125,7\n"
CELLS = {"id": ["a", "b", "c"], "x": [1.5, None, 0.125], "y": [-2, 1234.25, 7]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace(",,", ",NA,").replace(",", "  \t ")

SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": SPACED,
    "spaces and decimal commas": SPACED.replace(".", ",").replace("\t", ""),
    "decimal commas": GERMAN,
    "decimal commas and titles with commas": "Survey, wave 2\nBerlin, Bonn\n" + GERMAN,
    "quoted decimal commas": 'id,x,y\na,"1,5",-2\nb,,"1234,25"\nc,"0,125",7\n',
    "thousands commas": CLEAN.replace("1234.25", '"1,234.25"'),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234"),
    "full-width digits and minus": CLEAN.replace("7", "\uff17").replace("-", "\u2212"),
    "CR LF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "BOM": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "sep line": "sep=;\n" + GERMAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Survey\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title with a comma": "Survey, wave 2\n" + CLEAN,
    "title with two commas": "Survey, wave 2, final\n\n" + CLEAN,
    "title with more commas": "Survey, wave 2, final, really\n" + CLEAN,
    "spaces and a title as wide": "My first survey\n" + SPACED,
    "spaces and a wider title": "Table 3: results by group\nExported today\n\n" + SPACED,
    "details": "Exported,2024\nRows,3\n\n" + CLEAN,
    "comments": "# made by hand\n# a, b, c\n" + CLEAN + "# end\n",
    "header as a comment": "# " + CLEAN,
    "group names": "Details,Values,\n" + CLEAN,
    "units": CLEAN.replace("y\n", "y\n,cm,kg\n"),
    "empty rows": CLEAN.replace("\nb", "\n\n,,\n  \nb") + ",,\n\n",
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "separator after rows only": CLEAN.replace("\n", ",\n").replace("y,", "y"),
    "offset": "".join(f",{line}\n" for line in CLEAN.split()),
    "spaces around cells": CLEAN.replace(",", " , ").replace("b", "\u3000b\u00a0"),
    "all quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.split()),
    **{gap: CLEAN.replace(",,", f",{gap},") for gap in ["NA", "NaN", "#N/A", ".", "#NULL!", "n/a"]},
}


@pytest.mark.parametrize("name", SAME)
def test_same_as_the_clean_file(read, name):
    reading = read(SAME[name])
    assert (reading.cells, reading.problems) == (CELLS, "")
    assert reading.roles == {"id": "id", "x": "variables", "y": "variables"}


def test_standard_input_in_another_locale(manyway):
    environment = {**os.environ, "LC_ALL": "de_DE.UTF-8", "TZ": "Asia/Tokyo"}
    packed = gzip.compress(CLEAN.encode())
    process = manyway.run("inspect", "-", "--json", input=packed, text=False, env=environment)
    assert json.loads(process.stdout)["columns"][1]["first"] == CELLS["x"]


@pytest.mark.parametrize(
    ("text", "words", "cells"),
    [
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', [], {"": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ('"x";"y"\n"a";1,5;2\n"b";3;4,5\n', [], {"": ["a", "b"], "x": [1.5, 3], "y": [2, 4.5]}),
        ('"x"\n"a" 1\n"b" 3\n', [], {"": ["a", "b"], "x": [1, 3]}),
        (",x\n0,5\n1,6\n", [], {"": [0, 1], "x": [5, 6]}),
        ("1.5 2\n3 4.5\n2 1\n", [], {"V1": [1.5, 3, 2], "V2": [2, 4.5, 1]}),
        ("s1,5,2\ns2,3,4\n", [], {"V1": ["s1", "s2"], "V2": [5, 3], "V3": [2, 4]}),
        ("0,1\n.5,.7\n.2,.1\n", [], {"0": [0.5, 0.2], "1": [0.7, 0.1]}),
        ("id,1990,1995\na,3,4\nb,5,1\n", [], {"id": ["a", "b"], "1990": [3, 5], "1995": [4, 1]}),
        ("name\nAnn Lee\nBo Ek\n", [], {"name": ["Ann Lee", "Bo Ek"]}),
        ("a,b\nc,d\n", ["--header", "none"], {"V1": ["a", "c"], "V2": ["b", "d"]}),
        ("a,b\nc,d\ne,f\n", ["--header", 2], {"c": ["e"], "d": ["f"]}),
        ("x;y\n1,234;5\n", ["--decimal", "comma"], {"x": [1.234], "y": [5]}),
        ("x;y\n1,234;5\n", ["--decimal", "point"], {"x": [1234], "y": [5]}),
        ("x;y\n1.234;0,5\n", [], {"x": [1234], "y": [0.5]}),
        ("x,y\n1.234,5\n", [], {"x": [1.234], "y": [5]}),
        ("x,y\n5%,$1\n7.5%,$2\n", [], {"x": [5, 7.5], "y": [1, 2]}),
        ('"g","x"\n"a",1\nNA,2\n"NA",3\n', [], {"g": ["a", None, "NA"], "x": [1, 2, 3]}),
        ("g,x\ne\u0301,1\n\u00e9,2\n", [], {"g": ["\u00e9"] * 2, "x": [1, 2]}),
        ('g,x\n"5" pipe,1\n2" nail,2\n', [], {"g": ['"5" pipe', '2" nail'], "x": [1, 2]}),
        ("名,x\n表,1\n".encode("cp932"), ["--encoding", "cp932"], {"名": ["表"], "x": [1]}),
        ("id,x\n99,99\n3,dk\n4,1\n", ["--na", "99,dk"], {"id": [99, 3, 4], "x": [None, None, 1]}),
        ("a,b,c\n7,8,7\n", ["--na", "A:b=7;c=8"], {"a": [None], "b": [8], "c": [7]}),
        ("d,x\n1/2/2024,1\n", ["--dates", "mdy"], {"d": ["2024-01-02"], "x": [1]}),
    ],
)
def test_layouts_and_options(read, text, words, cells):
    reading = read(text, *words)
    assert (reading.cells, reading.problems) == (cells, "")


@pytest.mark.parametrize("labels", [["007", "1e5", "NA"], ["007", "1e5", "NA", "=1+1", "東京"]])
def test_labels_stay_as_typed(read, labels):
    reading = read("code,x\n" + "".join(f"{label},0.5\n" for label in labels), "--id", "code")
    assert reading.labels["code"] == labels


def test_columns_that_change_far_down(read):
    rows = [f"{i},{i % 7},1.250" for i in range(30000)] + ["007,oops,0.5"]
    reading = read("id,x,y\n" + "\n".join(rows))
    assert reading.labels["id"][-2:] == ["29999", "007"]
    assert reading.cells["y"][0] == 1.25
    assert 'line 30002, column "x": "oops" is not a number' in reading.problems


@pytest.mark.parametrize(
    "spelling", ["%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d %b %Y", "%Y年%m月%d日"]
)
def test_dates(read, spelling):
    days = pd.to_datetime(["2024-01-31", "2023-02-01"])
    reading = read("day,x\n" + "".join(f"{day},1\n" for day in days.strftime(spelling)))
    assert reading.cells["day"] == ["2024-01-31", "2023-02-01"]


def ratings(code):
    return "id,q1,q2\n" + "".join(f"p{i},{1 + i % 5},{1 + i % 4}\n" for i in range(20)) + code


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('x,y\n5,1\n"1,234",2\n', ['line 3, column "x": "1,234" is ambiguous', "--decimal"]),
        ("x;y\n5;1\n1.234;2\n", ['"1.234" is ambiguous']),
        ('x,y\n"1,2",0.5\n"2,3",1.5\n', ["could be a list"]),
        ("x\n1,5\n2,5\n", ["--sep"]),
        ("day,x\n01/02/2024,1\n03/02/2024,2\n", ['"01/02/2024"', "swapped", "--dates"]),
        (GERMAN.replace("7", "about 7"), ['line 4, column "y": "about 7" is not a number']),
        ("x,y\n15,1\n27,2\nabc,3\n31,4\n", ['"abc" is not a number']),
        ("1.5 abc 3\n2 2.5 1\n3 1 .5\n1 2 2\n", ['line 1, column "V2": "abc" is not a number']),
        (CLEAN.replace("7", "#DIV/0!"), ['"#DIV/0!"']),
        *[
            (ratings(f"z,{c},1\n"), [f'"{c}" stands far', f"--na 'q1={c}'"])
            for c in (9, 99, 999, -9)
        ],
        ("id,x\nM\u00fcller,1\n".encode("cp1252"), ["line 2", "--encoding cp1252", "cp932"]),
        (CLEAN.encode("utf-16-le"), ["UTF-16"]),
        (CLEAN + "d,1\n", ["line 5: this row has 2 fields, but the header has 3"]),
        (CLEAN + '"d\ne",1,2\nf,1,2,3\n', ["line 7: this row has 4 fields"]),
        (CLEAN + '"d,1,2\ne,1,2\n', ["line 5: a quote opens"]),
        ("id,x,y,x\na,1,2,3\nb,4,5,6\n", ['"x" is repeated, in columns 2 and 4']),
        ("Germany,830,157\nJapan,900,120\nChile,100,300\n", ["--header 1 or --header none"]),
        (CLEAN + "Total,1.625,1239.25\n", ['"Total" is the total', "--where 'id!=Total'"]),
        (gzip.compress(CLEAN.encode())[:-6], ["gzip file is truncated"]),
        ("", ["empty"]),
        ("id,x\n", ["no rows"]),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", [".xls"]),
    ],
    ids=lambda value: "" if isinstance(value, list) else repr(value[-20:]),
)
def test_messages(read, text, parts):
    complaint = read.complaint(text)
    assert all(part in complaint for part in parts), complaint


def test_codes_can_be_declared_and_counts_are_left_alone(read):
    assert read(ratings("z,99,1\n"), "--na", "q1:q2=98,99").cells["q1"][-1] is None
    assert read(ratings("z,99,1\n"), "--valid", "q1=99").problems == ""
    assert read(ratings("z,6+,1\n"), "--valid", "q1=6+").cells["q1"][-2:] == ["5", "6+"]
    counts = pd.DataFrame(np.random.default_rng(1).poisson(2, (1000, 60))).add_prefix("w")
    assert (counts == 9).any(axis=None)
    assert read(counts.to_csv()).problems == ""


def test_numbers_are_correctly_rounded(read):
    draw = random.Random(1)
    texts = ["9007199254740993", "0.5000000000000000555", "1e-320", "1.7976931348623157e308"]
    for _ in range(20000):
        number = draw.choice([-1, 1]) * draw.random() * 10.0 ** draw.randint(-30, 25)
        texts.append(f"{number:.{draw.randint(1, 21)}{draw.choice('eg')}}")
    halfway = [f"{draw.randrange(2**52, 2**53)}.5" for _ in range(500)]
    for column in (texts, halfway, [text for text in texts if "." in text]):
        assert read("x\n" + "\n".join(column)).cells["x"] == [float(text) for text in column]


@pytest.mark.parametrize("seed", range(20))
def test_random_tables_come_back(read, seed):
    draw = random.Random(seed)
    separator, mark = draw.choice([",.", ";.", ";,", "\t.", "\t,", "|."])
    n_rows = draw.choice([4, 30, 2000])
    cells = {
        "name": [
            "w" + "".join(draw.choices('ab ,;|\t"\n\ré東\U0001f600', k=draw.randint(0, 9))) + "z"
            for _ in range(n_rows)
        ],
        **{
            f"x{j}": [draw.gauss(0, 100) if i < 4 or i % 9 else None for i in range(n_rows)]
            for j in range(draw.randint(1, 6))
        },
    }
    text = io.StringIO()
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerow(cells)
    for name, *numbers in zip(*cells.values(), strict=True):
        writer.writerow([name, *("" if x is None else repr(x).replace(".", mark) for x in numbers)])
    encoded = text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"]))
    assert read(gzip.compress(encoded, 1) if seed % 2 else encoded).cells == cells


def test_terminal_escapes_stay_text(manyway, tmp_path):
    path = tmp_path / "escapes.csv"
    path.write_text("id,\x1b[31mx\n\x1b]0;a\x07,1\nb,2\nc,\x9b2J\n")
    shown = manyway.run("inspect", path).stdout
    assert "[31mx" in shown
    assert not set(shown) & set("\x1b\x07\x9b")


def test_labels_that_differ_only_in_case_are_pointed_out(read):
    reading = read("g,x\nnorth,1\nsouth,2\nNorth,3\n")
    assert reading.cells["g"] == ["north", "south", "North"]
    assert 'both "north" and "North"' in reading.found["warnings"][0]


@pytest.mark.parametrize(
    "text",
    [
        "Study,Zoo\nExported,May\n\nanimal,trait\ncat,fur\ncat,tail\ndog,fur\ndog,bark\n",
        "animal,trait\ncat,fur\n\ncat,tail\ndog,fur\n\ndog,bark\n",
        "animal,trait\n\ncat,fur\ncat,tail\ndog,fur\ndog,bark\n",
    ],
)
def test_details_as_wide_as_a_table_of_words_are_passed_over(manyway, tmp_path, text):
    (tmp_path / "ticks.csv").write_text(text)
    result = manyway("hiclas", tmp_path / "ticks.csv", "--rank", 1)
    assert result.summary["roles"]["modes"] == ["animal", "trait"]
    assert result.summary["input"]["rows"] == 4


def test_many_labels_of_any_length_keep_their_rows(manyway, tmp_path):
    generator = np.random.default_rng(1)
    numbers = generator.integers(0, 15_000, 40_000)
    labels = [f"i{number}" + "x" * (number % 60) for number in numbers]
    reviews = pd.DataFrame({"item": labels, "stars": generator.integers(1, 6, len(labels))})
    reviews.to_csv(tmp_path / "reviews.csv", index=False)
    roles = ["--group", "item", "--target", "stars", "--no-report"]
    items = manyway("true-ratings", tmp_path / "reviews.csv", *roles).table("items")
    expected = reviews.groupby("item")["stars"].mean()
    assert items.set_index("label")["mean"].to_dict() == pytest.approx(expected.to_dict())
