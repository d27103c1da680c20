"""libFM's sparse text, as different programs and people write it."""

import gzip

import pytest

LINES = [f"{(i * 7) % 5 - 1.5} {i % 4}:1 {4 + i % 3}:1 9:{i / 8}" for i in range(24)]
CLEAN = "\n".join(LINES) + "\n"


def weights(manyway, path):
    return manyway("fm", path, "--epochs", 2, "--no-report").table("weights")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.strip().encode(),
        CLEAN.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        CLEAN.replace(" ", "\t").replace(":1\t", ":1.0e0  ").encode(),
        ("# made by hand\n" + CLEAN.replace("\n", " # 5:1\n")).encode(),
        "".join(line.replace(" ", " qid:3 ", 1) + "\n" for line in LINES).encode(),
        gzip.compress(CLEAN.encode()),
    ],
    ids=["unended", "windows", "tabs", "comments", "queries", "gzip"],
)
def test_variants_read_alike(manyway, tmp_path, content):
    (tmp_path / "clean.libfm").write_text(CLEAN)
    (tmp_path / "variant.txt").write_bytes(content)
    clean = weights(manyway, tmp_path / "clean.libfm")
    assert list(clean.label) == list("01234569")
    assert list(clean.rows) == [6, 6, 6, 6, 8, 8, 8, 23]
    assert weights(manyway, tmp_path / "variant.txt").equals(clean)


@pytest.mark.parametrize("word", ["3", "3:", ":1", "-3:1", "3:1,5", "3:inf", "99999999999:1"])
def test_a_bad_pair_is_named_with_its_line(manyway, tmp_path, word):
    (tmp_path / "bad.libfm").write_text(f"1 0:1\n\n2 1:1 {word}\n")
    assert f'line 3: "{word}"' in manyway.error("fm", tmp_path / "bad.libfm")


@pytest.mark.parametrize("value", ["1e+30", "-1e+300"])
def test_predict_names_a_huge_value(manyway, tmp_path, value):
    (tmp_path / "clean.libfm").write_text(CLEAN)
    (tmp_path / "new.libfm").write_text(f"1 0:1\n2 1:1 9:{value}\n")
    model = manyway("fm", tmp_path / "clean.libfm", "--epochs", 2, "--no-report")
    message = manyway.error("predict", model.folder, tmp_path / "new.libfm")
    assert f"row 2, column 9: {value} lies too far" in message
