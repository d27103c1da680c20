"""The terms of sentences that a model wrote for these tests, with made-up organisations."""

import json
import os
import random
import unicodedata

import pandas as pd
import pytest


@pytest.fixture
def terms(manyway, tmp_path):
    """The vocabulary of a corpus that repeats one text, beside one of no interest."""

    def find(text, features, *options, other="…"):
        path = tmp_path / "texts.csv"
        pd.DataFrame({"kind": list("aabb"), "text": [text, text, other, other]}).to_csv(path)
        settings = "--target", "kind", "--cost", 1, "--no-report", "--features", features
        fit = manyway("documents", path, *settings, *options)
        parts = json.loads((fit.folder / "model/result.json").read_text())["parts"]
        return next(set(part["labels"]) for part in parts if part["name"] == "vocabulary")

    return find


@pytest.mark.parametrize(
    "features, expected",
    [
        ("words", "彼 は 東京 で 3 つ の 水 を 研究 し た"),
        ("BoW(N)", "彼 東京 3 水 研究"),
        ("3", "東京 水 研究"),
    ],
)
def test_bags_of_words(terms, features, expected):
    assert terms("彼は東京で３つの水を研究した。", features) == set(expected.split())


def test_keywords(terms):
    text = "産官学で受託した。研究員が共同開発する。成功だ。発見を喜ぶ。"
    short = {"[産官学]", "[研究]", "[共同]", "[開発]", "[成功]", "[発見]"}
    assert terms(text, "K(14)") == short
    assert terms(text, "K(18)") == short | {"[受託]", "[研究員]"}
    next_word = {"[受託+verb]", "[共同+sahen]", "[開発+verb]", "[成功+auxiliary]"}
    assert terms(text, "K(18)+NM") == next_word


@pytest.mark.parametrize("heading", ["", "Keyword\n"])
def test_keywords_from_a_file(terms, tmp_path, heading):
    path = tmp_path / "keywords.txt"
    path.write_text(heading + "Solar cell\n\n太陽光発電\nrecycl*\nwind, art\n")
    text = "A solar\ncell is recycled in part. 太陽光発電を研究する。"
    expected = {"[solar cell]", "[太陽光発電]", "[recycl*]"}
    assert terms(text, "keywords", "--keywords", path) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("若潮大学と㈱ミナモが組む。", "company university company+university"),
        ("（株）ミナモと東北大が組む。", "company university company+university"),
        ("若潮大学が開く。ミナモ株式会社が売る。", "company university"),
        ("京大が開く。", "university"),
        ("最大の市場が拡大し、大企業が増えた。", ""),
        (
            "Quillstone Inc. Labs met Marlowick Univ. staff.",
            "company university company+university",
        ),
        ("Quillstone Ltd grew. The university shrank.", "company university"),
    ],
)
def test_companies_and_universities(terms, text, expected):
    found = terms(text, "7,8,9,keywords", other="研究。")
    assert found == {f"[{name}]" for name in [*expected.split(), "研究"]}


def test_organisations(terms):
    assert terms("気象庁が発表した。", "ORG") == {"[organisation]"}
    assert terms("雨が降った。", "ORG,4", other="研究。") == {"[研究]"}


def test_mixed_terms(terms):
    expected = {"ai", "研", "究", "研究", "ガ", "ス", "ガス", "a", "café"}
    assert terms("ＡＩ研\n究、ｶﾞｽ A Cafe\u0301", "mixed") == expected


def test_ngrams_of_random_text_are_those_of_its_normal_form(terms):
    rng = random.Random(1)
    text = "".join(rng.choices("aZßé\u0301か\u3099ｶﾞ研㈱①Ａﬁ𠮷ー", k=400))
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    expected = {plain[i : i + n] for n in (2, 3) for i in range(len(plain) - n + 1)}
    assert terms(text, "characters", "--ngrams", "2:3", other="a") == expected


def test_an_endless_sentence_is_cut_between_characters(terms):
    assert terms("水" * 3000 + "\ufdfa" * 3000, "mixed", "--ngrams", 1) >= {"水"}


def test_a_missing_dictionary_names_its_package(manyway, tmp_path):
    (tmp_path / "mecabrc").write_text(f"dicdir = {tmp_path}\n")
    environment = {**os.environ, "MECABRC": str(tmp_path / "mecabrc")}
    options = "--target", "collaboration", "--features", "nouns", "--cost", 1
    message = manyway.error("documents", "examples/releases_ja.csv", *options, env=environment)
    assert "mecab-ipadic-utf8" in message
    assert manyway("documents", "examples/releases_en.csv", *options, env=environment)
