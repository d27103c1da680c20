"""Made-up press releases, for the examples, tests and races.

A model wrote the sentences and the names of the organisations. A release's label is planted: it
reports collaboration if it holds one of the `joint` sentences. `python3 releases.py DIR` writes the
examples.
"""

import csv
import random
import sys
from pathlib import Path

# The alternatives for each slot, and for each kind of sentence, are separated by bars.
JAPANESE = {
    "U": "若潮大学|北嶺工業大学|白樺台大学|南風原野大学|朝凪医科大学",
    "C": "株式会社ミナモ計器|ホシノハ化学株式会社|㈱ツバクロ電装|（株）アオバネ精機",
    "T": "蓄電池|画像センサー|耐熱合金|水処理膜|介護ロボット|抗菌繊維|土壌診断|光通信素子",
    "joint": "{U}と{C}は、{T}を共同開発した。|{C}は{U}と{T}の共同研究契約を締結した。|"
    "{U}は{C}から{T}の研究を受託し、実証実験を開始した。|"
    "産学連携により、{C}と{U}の研究員が{T}の試作に成功した。|{C}は、{U}と協力して{T}を実用化する。",
    "alone": "{U}は、{T}の新しい原理を発見した。|{C}は{T}の新製品を発売する。|"
    "{U}は来月、{T}の公開講座を開く。|{C}は{T}の工場を増設すると発表した。|"
    "{U}の学生が{T}の研究で学会賞を受賞した。|{C}は、{T}を独自に開発した。|"
    "{U}は地元の高校と共同で{T}の体験教室を開いた。|{C}の{T}事業は増収となった。",
    "filler": "{T}の需要は拡大している。|詳細は来週の説明会で紹介する。|"
    "従来より消費電力が{N}割少ない。|"
    "{N}年後の普及を目指す。|費用の削減が課題だった。|成果は報告書にまとめられた。|"
    "{T}への応用も期待される。|問い合わせは広報室で受け付ける。",
    "space": "",
}
ENGLISH = {
    "U": "Marlowick University|the University of Eastmere|Thornvale University|Pellow Bay College",
    "C": "Quillstone Inc.|Varnell Optics Ltd.|Brindlewave Corp.|Ostrelle Materials LLC",
    "T": "batteries|image sensors|alloys|water filters|care robots|textiles|soil tests|lasers",
    "joint": "Researchers at {U} and {C} have jointly developed better {T}.|"
    "Today {C} signed an agreement with {U} for joint research on {T}.|"
    "In partnership with {C} engineers, a team at {U} has begun trials of {T}.|"
    "A collaboration between {C} and {U} will bring new {T} to market.|"
    "Funding from {C} lets {U} open a joint laboratory for {T}.",
    "alone": "Researchers at {U} have discovered why {T} age.|Today {C} launched a range of {T}.|"
    "Next month {U} will hold a public lecture on {T}.|A new plant lets {C} make more {T}.|"
    "Students of {U} won an award for research on {T}.|A team at {C} has developed smaller {T}.|"
    "Local schools and {U} ran a joint workshop on {T}.|Sales of {T} rose at {C} this quarter.",
    "filler": "Demand for {T} is growing.|Details will follow at a briefing next week.|"
    "They use {N}0% less power than before.|Wide use is expected within {N} years.|"
    "Cost has long been the obstacle.|A report sums up the results.|"
    "The work may also benefit {T}.|The press office takes questions.",
    "space": " ",
}
PAGE = """<!DOCTYPE html>
<html><head><meta charset="{charset}"><title>News</title><script>var seen = "No. Not yet.";</script>
</head><body><nav><a href="/">Home</a> <a href="/news">News</a></nav>{menu}
<h1>Press release</h1><p>{text}</p><footer>All rights reserved.</footer></body></html>
"""


def release(language: dict[str, str], is_joint: bool, rng: random.Random, n_fillers: int) -> str:
    def pick(slot: str) -> str:
        return rng.choice(language[slot].split("|"))

    kinds = ["joint" if is_joint else "alone", *["filler"] * n_fillers]
    kinds += ["alone"] * (rng.random() < 0.5)
    rng.shuffle(kinds)
    return language["space"].join(
        pick(kind).format(U=pick("U"), C=pick("C"), T=pick("T"), N=rng.randint(2, 9))
        for kind in kinds
    )


def releases(
    language: dict[str, str], count: int, seed: int = 1, n_fillers: int = 2, every: int = 8
) -> list[tuple[str, str]]:
    """Texts and labels. One in `every` is "yes"."""
    rng = random.Random(seed)
    return [
        (release(language, i % every == 0, rng, n_fillers), "no" if i % every else "yes")
        for i in range(count)
    ]


def write_table(path: Path, rows: list[tuple[str, str]], n_labelled: int) -> None:
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "collaboration", "text"])
        for i, (text, label) in enumerate(rows):
            writer.writerow([f"r{i + 1}", label if i < n_labelled else "", text])


def write_pages(folder: Path, rows: list[tuple[str, str]], n_labelled: int, n_links: int) -> None:
    """Every third page is in Shift_JIS."""
    folder.mkdir()
    menu = "".join(
        f'<div class="item"><a href="/{i}.html">News {i}</a></div>' for i in range(n_links)
    )
    for i, (text, _) in enumerate(rows):
        charset, codec = ("Shift_JIS", "cp932") if i % 3 == 2 else ("utf-8", "utf-8")
        page = PAGE.format(charset=charset, menu=menu, text=text)
        (folder / f"r{i + 1}.html").write_bytes(page.encode(codec))
    labels = [f"r{i + 1}.html,{label}\n" for i, (_, label) in enumerate(rows[:n_labelled])]
    (folder / "labels.csv").write_text("file,collaboration\n" + "".join(labels))


if __name__ == "__main__":
    examples = Path(sys.argv[1])
    write_table(examples / "releases_en.csv", releases(ENGLISH, 200), 160)
    write_table(examples / "releases_ja.csv", releases(JAPANESE, 160), 128)
    write_pages(examples / "pages", releases(JAPANESE, 16, seed=2, n_fillers=1, every=2), 12, 1)
