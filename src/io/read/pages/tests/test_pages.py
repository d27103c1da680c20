"""Folders of saved pages, seen through the copy that --append writes."""

import pandas as pd
import pytest

SENTENCE = "㈱ミナモは新しい計器を発売した。"


@pytest.fixture
def folder(tmp_path):
    pages = tmp_path / "site"
    (pages / "news").mkdir(parents=True)
    for name in "abcd":
        (pages / f"news/{name}.txt").write_text(f"All about {name}.")
    (pages / "labels.csv").write_text("page,kind\na,1\nb,1\nc,0\nd,0\n")
    return pages


@pytest.fixture
def read(manyway, folder):
    """Saves the pages, and gives the result and each file's text."""

    def run(pages, *options):
        for name, content in pages.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        copy = folder.parent / "copy.csv"
        settings = "--target", "kind", "--cost", 1, "--no-report", "--append", copy, "--force"
        result = manyway("documents", folder, *settings, *options)
        return result, pd.read_csv(copy, index_col="file").text.str.strip()

    return run


def test_only_sentences_are_kept(read):
    page = """<html><head><title>Our news. Read it here.</title><style>p {}</style></head><body>
    <nav>Go to the home page.</nav><div>Home | News | About us</div><h1>A heading of some words</h1>
    <script>alert("Not a sentence at all.")</script><!-- Nor is this one. -->
    <ul><li><a href=x>Another story that ends in a stop.</a></ul>
    <p>We <b>re</b>ally made <a href=y>it</a> &amp; sold it. Read more
    <div>2024.04.01<br><ruby>若潮<rt>わかしお</ruby>大学は、<br>開校した。</div>
    <p hidden>This is not shown.<p>© 2024 The makers of this page.</body></html>"""
    _, texts = read({"page.html": page})
    assert texts["page.html"] == "We really made it & sold it.\n\n若潮大学は、\n開校した。"


def test_charsets(read):
    equivalent = '<meta http-equiv="Content-Type" content="text/html; charset={}">'
    heads = {
        "cp932": equivalent.format("Shift_JIS"),
        "euc_jis_2004": "<!-- <meta charset=utf-8> --><META CHARSET = 'EUC-JP'>",
        "utf-16": "<meta charset=utf-16>",
        "utf-8-sig": "<meta charset=Shift_JIS>",
        "utf-8": "",
    }
    pages = {f"{codec}.html": f"{head}<p>{SENTENCE}".encode(codec) for codec, head in heads.items()}
    pages["index.php?id=3"] = f'<?xml encoding="x-sjis"?><p>{SENTENCE}'.encode("cp932")
    _, texts = read(pages)
    assert set(texts[list(pages)]) == {SENTENCE}


def test_unreadable_pages_are_listed_and_skipped(read):
    pages = {
        "undeclared.html": f"<p>{SENTENCE}".encode("cp932"),
        "unknown.html": "<meta charset=nonsense><p>A whole sentence here.",
        "binary.html": b"\x89PNG\0\0",
        "menu.html": "<ul><li>Home<li>News</ul>",
        "deep.html": "<div>" * 20000,
        "swelling.html": "".join(f"<p><b id={i}>A whole sentence." for i in range(3000)),
        "empty.txt": "",
    }
    result, _ = read({**pages, "style.css": "p {}", ".hidden": "No page."})
    reasons = result.table("skipped").set_index("label").reason
    assert set(reasons.index) == set(pages) and "binary.html" in result.warnings[0]
    assert "--encoding" in reasons["undeclared.html"] and "10000 deep" in reasons["deep.html"]
    assert result.table("predictions").prediction.count() == 4
    assert read({}, "--encoding", "cp932")[1]["undeclared.html"] == SENTENCE


def test_a_page_that_fails_gumbos_assertions_stops_nothing(read):
    result, _ = read({"odd.html": "<table><svg><select><title><select><td>"})
    assert list(result.table("skipped").label) == ["odd.html"]


def test_labels_may_spell_names_in_many_ways(read, folder):
    labels = folder.parent / "other.csv"
    names = "NEWS\\A.TXT", "site/news/b.txt", "https://example.org/news/c.txt", "d.txt", "old/a.txt"
    pd.DataFrame({"kind": [0, 0, 1, 1, 1], "address": names}).to_csv(labels, sep=";", index=False)
    result, _ = read({}, "--labels", labels)
    assert list(result.table("predictions").prediction) == [0, 0, 1, 1]
    assert "old/a.txt" in result.warnings[0]


@pytest.mark.parametrize(
    "labels, cause",
    [
        ("page,kind\na,1\nb,1\nnews/a.txt,0\n", "line 4"),
        ("page,kind\nx,1\ny,0\n", "no column that names pages"),
        ("page,kind\nd,1\nc,0\n", "several pages"),
    ],
)
def test_unclear_labels_are_refused(manyway, folder, labels, cause):
    (folder / "d.html").write_text("<p>Another page named d.")
    (folder / "labels.csv").write_text(labels)
    assert cause in manyway.error("documents", folder, "--target", "kind")


def test_a_folder_without_labels_asks_for_them(manyway, folder):
    (folder / "labels.csv").unlink()
    assert "--labels" in manyway.error("documents", folder, "--target", "kind", status=2)


def test_untidy_markup_loses_no_sentence(read):
    pages = {
        "anchor.html": f"<a name=top><h1>題</h1><p>{SENTENCE}",
        "late.html": f"<body><meta charset=euc_jp><p>{SENTENCE}".encode("euc_jis_2004"),
        "spaces.html": "<p>We&nbsp;began a study.&nbsp;</p>",
        "broken.html": "<td>お知らせ<br>本学は共同研究を<br>開始した。",
    }
    texts = read(pages)[1][list(pages)]
    assert list(texts) == [SENTENCE, SENTENCE, "We began a study.", "本学は共同研究を\n開始した。"]


@pytest.mark.parametrize("host", ["", "example.org/"])
def test_addresses_find_the_files_that_wget_makes(read, folder, host):
    saved_as = {
        "/talks": "talks/index.html",
        "/view.php?id=3": "view.php?id=3.html",
        "/view.php?id=4": "view.php@id=4.html",
        "/%E7%A0%94%E7%A9%B6%20a.html#top": "研究 a.html",
        "/never-saved/": "index.html",
    }
    (folder / host / "talks").mkdir(parents=True)
    with (folder / "labels.csv").open("a") as labels:
        labels.writelines(f"https://example.org{address},1\n" for address in saved_as)
    result, _ = read({host + name: f"<p>{SENTENCE}" for name in saved_as.values()})
    assert list(result.table("ranking").label) == [host + "index.html"]
    assert "names 1 page" in result.warnings[0]


def test_a_result_inside_the_folder_is_no_page_and_one_page_can_be_ranked(manyway, folder):
    manyway.run("documents", folder, "--target", "kind", "--cost", 1, "--out", folder / "result")
    assert len(manyway("predict", folder / "result", folder).table("predictions")) == 4
    (folder / "new.html").write_text("<p>All about a.")
    result = manyway("predict", folder / "result", folder / "new.html")
    assert list(result.table("predictions").prediction) == [1]
