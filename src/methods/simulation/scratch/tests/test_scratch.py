import numpy as np
import pandas as pd
import pytest
from scipy import stats

from src.methods.simulation.scratch import half_spaces, planted
from tests.support import save

SMALL = ("--diameter", 10, "--depth", 25, "--tetrahedra", 3000, "--no-report")
QUICK = ("--rate", 500, "--grain-points", 5, "--no-report")
COARSE = ("--spacing", 0.5, *QUICK)
TINY = ("--tetrahedra", 100, "--truncation", 0, *QUICK)
DESIGN = "examples/scratch_design.csv"
FORCES = ["normal_force", "radial_force"]


def test_intersection_volumes_are_qhulls():
    ours, theirs = half_spaces.both_volumes(120).T
    assert (theirs == 0).sum() > 20 and (theirs > 0).sum() > 50
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-13)


def test_volume_is_conserved(manyway):
    result = manyway("scratch", *SMALL, "--wear-rate", 0.1, "--replicates", 3, "--rate", 1000)
    runs, details = result.table("runs"), result.table("details")
    ring = np.pi * (5.36**2 - 4.64**2) * 0.41
    np.testing.assert_allclose(runs.removed_volume + details.remaining_volume, ring, rtol=1e-10)
    assert result.table("forces").removed_volume.iloc[-1] == runs.removed_volume[0]
    assert runs.removed_volume.is_unique and "arbitrary units" in result.stdout.replace("\n", " ")

    scene = result.table("scene")
    corners = scene.iloc[:, 1:].to_numpy().reshape(-1, 4, 3)
    volumes = pd.Series(abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) / 6)
    left = volumes.groupby(scene.part).sum()
    first = details.iloc[0]
    assert first.worn_volume > 0 and first.broken_volume > 0
    lost = first.worn_volume + first.broken_volume
    assert left["new grain"] - left["worn grain"] == pytest.approx(lost)
    tips = pd.Series(corners[:, :, 2].min(axis=1)).groupby(scene.part).min()
    assert 1000 * (tips["worn grain"] - tips["new grain"]) == pytest.approx(runs.wear[0])


def test_the_rate_only_divides_the_series(manyway):
    slow, fast = (manyway("scratch", *SMALL, "--rate", rate) for rate in (30, 3000))
    assert slow.statistics == fast.statistics
    means = fast.table("forces").normal_force.to_numpy().reshape(-1, 100).mean(axis=1)
    np.testing.assert_allclose(slow.table("forces").normal_force, means)
    assert means.mean() == pytest.approx(fast.statistics["normal_force"])


@pytest.mark.parametrize(("seed", "rate"), [(1, 600), (2, 7)])
def test_all_pairs_give_the_same_files(manyway, seed, rate):
    words = ("scratch", *SMALL, "--rate", rate, "--seed", seed, "--wear-rate", 0.05)
    ours, plain = manyway(*words), manyway(*words, "--search", "all-pairs")
    for path in ours.folder.glob("*.csv"):
        assert path.read_bytes() == (plain.folder / path.name).read_bytes()


def test_stones_are_harder_than_cement(manyway):
    words = ("scratch", *SMALL, "--rate", 1000, "--wear-rate", 0, "--break-out", 1e20)
    cement = manyway(*words).table("forces").normal_force
    concrete = manyway(*words, "--aggregate-share", 0.25, "--aggregate-size", 4).table("forces")
    ratios = (concrete.normal_force / cement).dropna().round(9)
    assert (ratios.min(), ratios.max()) == (1, 2) and 0.1 < (ratios == 2).mean() < 0.4


def test_a_design_comes_from_response_surface_and_returns_to_it(manyway):
    factors = "depth=15:25,speed=525:1275,diameter=5|8"
    design = manyway("response-surface", "--factors", factors).folder / "design.csv"
    result = manyway("scratch", design, *COARSE, "--replicates", 2)
    runs = result.table("runs")
    assert not result.warnings and list(runs.label[:3]) == ["1-r1", "1-r2", "2-r1"]
    assert list(runs.speed[::2]) == list(pd.read_csv(design, float_precision="round_trip").speed)
    target = ("--target", "normal_force", "--log", "normal_force")
    fit = manyway("response-surface", result.folder / "runs.csv", *target)
    assert fit.table("optimum").speed[0] < 700
    assert "variables    diameter, speed and depth\n" in fit.stdout

    one = manyway("scratch", design, *COARSE, "--where", "run=3").table("runs")
    assert one.normal_force[0] == runs.normal_force[4]


def test_runs_may_share_a_grain_and_use_the_papers_symbols(manyway, tmp_path):
    design = pd.DataFrame({"D_p": [5, 6, 7], "grain": ["a", "b", "a"], "Wear Rate": [0, 1e-3, 0]})
    words = ("scratch", save(tmp_path, design), *COARSE, "--random-orientation", "--all-series")
    result = manyway(*words)
    runs = result.table("runs")
    assert runs.angle_x[0] == runs.angle_x[2] != runs.angle_x[1]
    np.testing.assert_allclose(result.table("details").workpiece_volume / runs.D_p, 0.9274, 1e-4)
    last = result.table("all-series").groupby("run").removed_volume.last()
    assert list(last) == list(runs.removed_volume)


def test_calibration_recovers_the_forces_of_known_parameters(manyway):
    known = ("--impact-time", 0.2, "--break-out", 20, "--wear-rate", 0.02, "--seed", 5)
    coarse = (*TINY, "--replicates", 4)
    measured = manyway("scratch", DESIGN, *coarse, *known)
    result = manyway("scratch", DESIGN, *coarse, "--measured", measured.folder / "runs.csv")
    assert result.statistics["impact_time"] == pytest.approx(0.2, rel=0.3)
    for force in FORCES:
        assert result.statistics[force] == pytest.approx(measured.statistics[force], rel=0.25)


def test_the_joint_regression_is_least_squares(manyway):
    result = manyway("scratch", "examples/scratch_measured.csv", *TINY, "--replicates", 2)
    cases = result.table("cross-residuals")
    settings = planted.small_design().iloc[cases.label.astype(int) - 1, 1:].to_numpy()
    x = np.column_stack([np.ones(len(cases)), np.sign(settings - settings.mean(axis=0))])
    is_simulated = (cases.source == "simulated").to_numpy()
    joint = np.hstack([x, x * np.where(is_simulated, 1, -1)[:, None]])
    for force, table in result.table("joint-regression").groupby("force"):
        y = cases[force].to_numpy()
        coefficients, (rss,), *_ = np.linalg.lstsq(joint, y, rcond=None)
        np.testing.assert_allclose(table.coefficient, coefficients)
        f = (np.linalg.lstsq(x, y, rcond=None)[1][0] - rss) / 4 / (rss / 16)
        assert result.statistics[f"{force}_p_value"] == pytest.approx(stats.f.sf(f, 4, 16))
        other = np.linalg.lstsq(x[is_simulated], y[is_simulated], rcond=None)[0]
        np.testing.assert_allclose(cases[f"{force}_residual"][:8], (y - x @ other)[:8])

    # The measured forces go with speed^-0.2, and the simulated ones with its square.
    scale = result.table("scale-terms").iloc[0]
    assert scale.form == "power" and scale.speed == pytest.approx(-2.2, abs=0.8)


def test_smoothing_in_time_is_a_local_polynomial(manyway, tmp_path):
    table = planted.stone_series(200, 100, 60)[0]
    table.loc[50:55, "force"] = np.nan
    words = ("scratch", save(tmp_path, table), "--degree", 2, "--time-window", 0.25)
    result = manyway(*words, "--no-report")
    known, expected = table.dropna(), []
    for time in table.time:
        weights = np.sqrt(np.maximum(1 - ((known.time - time) / 0.25) ** 2, 0))
        expected.append(np.polyfit(known.time - time, known.force, 2, w=weights)[-1])
    np.testing.assert_allclose(result.table("forces").force_in_time[3:-3], expected[3:-3], atol=0.1)
    assert "--speed" in result.warnings[0]


def test_the_wall_shows_a_planted_stone(manyway, tmp_path):
    table, truth = planted.stone_series(9000, 3000, 610)
    path = save(tmp_path, table[["force"]])
    result = manyway("scratch", path, "--series", "--rate", 3000, "--speed", 610, "--no-report")
    assert (result.table("forces").force_on_wall - truth).std() < 0.6
    assert abs(result.table("wall").groupby("angle").force_smoothed.mean().idxmax() - 120) <= 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--total-depth", 500), "holder"),
        (("--diameter", 1), "too tight"),
        (("--depth", 300), "0.833333 revolutions"),
        (("--rate", 1e8), "samples"),
        (("--spacing", 0.001), "tetrahedra"),
        (("--truncation", 1.5), "--truncation"),
        (("--series",), "INPUT"),
    ],
)
def test_impossible_options_are_refused(manyway, words, cause):
    assert cause in manyway.error("scratch", *words, status=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("run,sped\n1,900\n2,800\n", 'Did you mean "speed"'),
        ("run,speed\n1,900\n2,-5\n", 'line 3, column "speed"'),
        ("run,speed,depth\n1,900,5\n2,,5\n", "without its speed"),
        ("run,speed\n1,slow\n2,fast\n", '"slow"'),
        ("diameter\n50\n2\n", "line 3: a --diameter of 2 mm"),
        ("speed,F_n,F_r\n500,3,1\n600,4,1\n", "too few"),
        ("time,force\n1,5\n2,5\n3,6\n1,4\n2,3\n", "line 5"),
    ],
)
def test_bad_tables_are_refused(manyway, tmp_path, text, cause):
    (tmp_path / "table.csv").write_text(text)
    assert cause in manyway.error("scratch", tmp_path / "table.csv")


def test_without_input_the_folder_is_named_after_the_method(manyway, tmp_path):
    manyway.run("scratch", *SMALL, "--rate", 100, cwd=tmp_path)
    assert (tmp_path / "scratch-result/runs.csv").exists()
    assert "none is given" in manyway.error("scratch", "--sep", ";", status=2)
