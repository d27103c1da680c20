from pathlib import Path


def test_a_method_gets_its_own_files_and_their_credits(manyway, tmp_path):
    assert manyway.run("example", "tsom", cwd=tmp_path).returncode == 0
    written = {path.name: path.read_bytes() for path in (tmp_path / "examples").iterdir()}
    assert written["spi_items.csv"] == Path("examples/spi_items.csv").read_bytes()
    assert "SOURCES.md" in written and "iris.csv" not in written


def test_a_changed_file_is_replaced_only_by_force(manyway, tmp_path):
    words = ("example", "kmeans", "--out", tmp_path)
    assert manyway.run(*words).returncode == manyway.run(*words).returncode == 0
    (tmp_path / "iris.csv").write_text("mine")
    assert "--force" in manyway.run(*words).stderr
    assert (tmp_path / "iris.csv").read_text() == "mine"
    assert manyway.run(*words, "--force").returncode == 0
    assert (tmp_path / "iris.csv").read_bytes() == Path("examples/iris.csv").read_bytes()


def test_a_mistyped_method_gets_a_suggestion(manyway, tmp_path):
    process = manyway.run("example", "kmean", cwd=tmp_path)
    assert process.returncode == 2 and '"kmeans"' in process.stderr
