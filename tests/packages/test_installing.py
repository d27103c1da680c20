"""Installs from an archive, a package or a git URL, then runs the main job outside the checkout.

The archive and the URL hold what is committed.
"""

import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SURVEY = ROOT / "examples/spi_survey.csv"

needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")


def assert_has_report(folder):
    assert "vega" in (folder / "report.html").read_text() and (folder / "groups.csv").exists()


def unpack_archive(shell, tmp_path):
    """Gives the source tree, and an environment in which npm fails."""
    shell("meson", "setup", "-Dtests=disabled", tmp_path / "dist", cwd=ROOT)
    shell(
        "meson", "dist", "-C", tmp_path / "dist", "--no-tests", "--allow-dirty", "--formats=gztar"
    )
    (archive,) = tmp_path.glob("dist/meson-dist/*.tar.gz")
    shutil.unpack_archive(archive, tmp_path)
    (tmp_path / "npm").symlink_to(shutil.which("false"))
    return next(tmp_path.glob("manyway-*")), {"PATH": f"{tmp_path}:/usr/bin:/bin:/usr/sbin"}


def clone(shell, tmp_path):
    shell("git", "clone", "--quiet", ROOT.as_uri(), tmp_path / "clone")
    return tmp_path / "clone", {}


@needs_git
@pytest.mark.parametrize("obtain", [unpack_archive, clone])
def test_the_command_and_the_c_library(obtain, shell, tmp_path):
    source, environment = obtain(shell, tmp_path)
    shell(source / "run", "install", "prefix", cwd=tmp_path, env=environment)
    shell(source / "run", "demo", env=environment)
    assert_has_report(source / "build/demo")
    shutil.rmtree(source)
    prefix = tmp_path / "prefix"
    shell(prefix / "bin/manyway", "tsom", SURVEY, "--group", "group", cwd=tmp_path)
    assert_has_report(tmp_path / "spi_survey-tsom")
    assert (prefix / "bin/manyway-mpi").exists()
    assert "member" in (prefix / "share/man/man1/manyway-tsom.1").read_text()

    completion = prefix / "share/bash-completion/completions/manyway"
    complete = 'COMP_WORDS=(manyway tsom --ep); _manyway manyway --ep tsom; echo "${COMPREPLY[@]}"'
    assert shell("bash", "-c", f". {completion}; COMP_CWORD=2; {complete}") == "--epochs\n"

    search = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = shell("pkg-config", "--cflags", "--libs", "manyway", env=search).split()
    shell("cc", ROOT / "examples/fit_parafac.c", *flags, cwd=tmp_path)
    printed = shell("./a.out", ROOT / "examples/fluorescence.csv", "from-c", cwd=tmp_path)
    assert 0 < float(printed.split()[1]) < 1 and (tmp_path / "from-c/report.html").exists()


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=needs_git)])
def test_the_python_package(origin, installed, shell, tmp_path):
    site = installed("python") if origin == "wheel" else tmp_path / "site"
    if origin == "git":
        # With a build folder as deep as the checkout's own, ccache serves the objects.
        options = ["--no-build-isolation", "--no-deps", "--config-settings=builddir=build"]
        pip = [sys.executable, "-m", "pip", "install", *options]
        shell(*pip, "--target", site, f"git+{ROOT.as_uri()}")
    job = f"import manyway; manyway.tsom('{SURVEY}', group='group').save('result')"
    shell(sys.executable, "-c", job, cwd=tmp_path, env={"PYTHONPATH": str(site)})
    assert_has_report(tmp_path / "result")


@pytest.mark.parametrize("origin", ["source package", pytest.param("git", marks=needs_git)])
def test_the_r_package(origin, installed, shell, tmp_path):
    library = {"R_LIBS": str(tmp_path if origin == "git" else installed("r"))}
    if origin == "git":
        options = "subdir = 'r', git = 'external', dependencies = FALSE"
        shell("Rscript", "-e", f"remotes::install_git('{ROOT.as_uri()}', {options})", env=library)
    job = f"library(manyway); mw_save(mw_tsom('{SURVEY}', group = 'group'), 'result')"
    shell("Rscript", "-e", job, cwd=tmp_path, env=library)
    assert_has_report(tmp_path / "result")
