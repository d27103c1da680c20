import numpy as np
import pandas as pd
import pytest

from src.methods.scaling.ca.planted import correspondence, draw_counts, largest_difference

HEUER = "examples/heuer_suicides.csv"
STUDENTS = "examples/hair_eye_sex.csv"


def places(result, name):
    return result.table(name).set_index("label").filter(regex=r"^dim\d")


def assert_analysis_of(result, table):
    rows, columns, values = correspondence(table.to_numpy(float))
    ours = [
        places(result, f"components-{mode}").loc[labels.astype(str)]
        for mode, labels in ((1, table.index), (2, table.columns))
    ]
    assert largest_difference(np.vstack(ours), np.vstack([rows, columns])) < 1e-9
    assert result.statistics["inertia"] == pytest.approx(np.sum(values**2), rel=1e-10)


@pytest.fixture
def heuer():
    return pd.read_csv(HEUER, index_col=0)


@pytest.fixture
def students():
    cells = pd.read_csv(STUDENTS)
    cases = cells.loc[cells.index.repeat(cells["count"])].drop(columns="count")
    return cases.sample(frac=1, random_state=1).reset_index(drop=True)


@pytest.fixture
def ca(manyway, tmp_path):
    """Analyses a frame, or gives the message of the error that `fails` expects."""

    def run(frame, *options, index=True, fails=None):
        frame.to_csv(tmp_path / "input.csv", index=index)
        words = ("ca", tmp_path / "input.csv", "--no-report", *options)
        return manyway.error(*words, status=fails) if fails else manyway(*words)

    return run


def indicators(cases):
    return pd.get_dummies(cases, prefix_sep=":").astype(float)


def test_voluntary_participation(manyway, real_data):
    result = manyway("ca", real_data("papers/voluntary-participation.csv"))
    values = result.table("dimensions")["singular_value"][:4]
    np.testing.assert_allclose(values, [0.303835, 0.207729, 0.163559, 0.125686], atol=6e-7)
    assert result.statistics["inertia"] == pytest.approx(0.209227, abs=6e-7)
    ages = result.table("rows").dropna(subset="trajectory")
    assert list(ages["step"]) == [1, 2, 3, 4, 5] * 2


def test_diagnostics(manyway, heuer):
    result = manyway("ca", HEUER, "--dims", "1:6")
    assert_analysis_of(result, heuer)
    assert result.statistics["dims"] == 2
    assert result.statistics["inertia"] == pytest.approx(0.1880615, abs=6e-8)
    for name, all_dims, axis in zip(
        ("rows", "columns"), correspondence(heuer.to_numpy()), (1, 0), strict=False
    ):
        table, squares = result.table(name), all_dims**2
        mass = heuer.sum(axis=axis).to_numpy() / 53211
        np.testing.assert_allclose(table["mass"], mass)
        np.testing.assert_allclose(table["inertia"], mass * squares.sum(axis=1))
        np.testing.assert_allclose(
            table["quality"], squares[:, :2].sum(axis=1) / squares.sum(axis=1)
        )
        np.testing.assert_allclose(
            table["contribution2"], mass * squares[:, 1] / (mass @ squares[:, 1])
        )


@pytest.mark.parametrize("shape", [(2, 2), (3, 40), (400, 160)])
def test_every_layout_gives_the_definition(manyway, ca, tmp_path, shape):
    table = (
        pd.DataFrame(draw_counts(*shape, 0, seed=2) // 2).add_prefix("c").rename(index="r{}".format)
    )
    assert_analysis_of(ca(table, "--keep-totals"), table)
    cells = table.stack().rename_axis(["row", "column"]).rename("n")
    assert_analysis_of(ca(cells[cells > 0].sample(frac=1, random_state=1)), table)
    rows, columns = np.nonzero(table.to_numpy())
    header = f"%%MatrixMarket matrix coordinate real general\n{shape[0]} {shape[1]} {len(rows)}"
    listed = np.column_stack([rows + 1, columns + 1, table.to_numpy()[rows, columns]])
    np.savetxt(tmp_path / "x.mtx", listed, "%d", header=header, comments="")
    table.index, table.columns = (np.arange(extent) + 1 for extent in shape)
    assert_analysis_of(manyway("ca", tmp_path / "x.mtx", "--no-report"), table)


def test_empty_points_are_set_aside_and_named(ca, heuer):
    padded = heuer.assign(never=0)
    padded.loc["nobody"] = 0
    result = ca(padded)
    assert_analysis_of(result, heuer)
    assert len(result.table("components-1")) == 34
    assert "nobody" in result.warnings[0]
    assert "never" in result.warnings[1]


def test_supplementary_points_and_prediction(manyway, ca, heuer):
    padded = heuer.assign(twin=3 * heuer["gun"])
    padded.loc["F new"] = 2 * padded.loc["M21"]
    result = ca(padded, "--supplementary-rows", "F*", "--supplementary-columns", "twin")
    assert_analysis_of(result, heuer[:17])
    extra_rows = places(result, "supplementary-rows")
    np.testing.assert_allclose(extra_rows.loc["F new"], places(result, "rows").loc["M21"])
    twin = places(result, "supplementary-columns").loc["twin"]
    np.testing.assert_allclose(twin, places(result, "columns").loc["gun"])
    predicted = manyway("predict", result.folder, HEUER)
    np.testing.assert_allclose(places(predicted, "components-1")[17:], extra_rows[:17])
    qualities = result.table("supplementary-rows")["quality"][:17]
    np.testing.assert_allclose(predicted.table("rows")["quality"][17:], qualities)


def test_two_variables_are_crossed(manyway, ca, students):
    crossed = pd.crosstab(students["hair"], students["eye"])
    assert_analysis_of(ca(students[["hair", "eye"]], index=False), crossed)
    summed = manyway("ca", STUDENTS, "--modes", "hair,eye")
    assert_analysis_of(summed, crossed)
    assert summed.statistics["chi2"] == pytest.approx(138.29, abs=0.005)
    predicted = manyway("predict", summed.folder, STUDENTS)
    np.testing.assert_allclose(places(predicted, "components-1"), places(summed, "components-1"))


def test_multiple_analysis(manyway, ca, students, tmp_path):
    frequencies = manyway("ca", STUDENTS)
    raw = ca(students, index=False)
    assert_analysis_of(raw, indicators(students).rename(index=lambda row: row + 1))
    np.testing.assert_allclose(places(frequencies, "columns"), places(raw, "columns"), atol=1e-12)
    # As mjca of R's ca gives them.
    shares = raw.table("dimensions")["adjusted_share"][:2]
    np.testing.assert_allclose(shares, [0.655776061, 0.075249459], atol=1e-9)
    predicted = manyway("predict", raw.folder, tmp_path / "input.csv")
    np.testing.assert_allclose(places(predicted, "rows"), places(raw, "rows"), atol=1e-12)


def test_weights_missing_answers_and_measurements(ca, students):
    rng = np.random.default_rng(1)
    students.loc[::7, "eye"] = None
    weights = rng.uniform(0.2, 3, len(students))
    survey = students.assign(wgt=weights, income=rng.normal(size=len(students)))
    result = ca(survey, "--weights", "wgt")
    assert_analysis_of(result, indicators(students.fillna("(missing)")).mul(weights, axis=0))
    assert "income" in result.warnings[0]


def test_numbers_as_categories(ca):
    codes = pd.DataFrame(np.random.default_rng(1).integers(1, 5, (60, 3))).add_prefix("q")
    assert_analysis_of(ca(codes), indicators(codes.astype(str)))
    assert_analysis_of(ca(codes, "--as-counts"), codes)
    assert_analysis_of(ca(codes - 1, "--multiple"), indicators((codes - 1).astype(str)))
    baskets = pd.read_csv("examples/baskets.csv")
    assert_analysis_of(ca(baskets, index=False), pd.crosstab(baskets["order"], baskets["product"]))


def test_numbers_that_may_be_either_are_asked_about(ca):
    rng = np.random.default_rng(1)
    sites = pd.DataFrame(rng.integers(1, 8, (40, 6))).add_prefix("c").rename(index="site {}".format)
    codes = pd.DataFrame(rng.integers(0, 5, (100, 3))).add_prefix("q")
    for table in (sites, codes):
        assert "--as-counts or --multiple" in ca(table, fails=1)
    small = pd.DataFrame(rng.poisson(2, (100, 8))).add_prefix("c")
    assert_analysis_of(ca(small), small)


def test_numeric_labels_are_no_counts(ca, heuer):
    years = heuer.set_axis(pd.RangeIndex(1980, 2014, name="Year"))
    assert_analysis_of(ca(years), years)
    assert "--id 'district'" in ca(years.rename_axis("district"), fails=1)
    keys = pd.MultiIndex.from_tuples([(x[0], x[1:3]) for x in heuer.index], names=["sex", "age"])
    assert_analysis_of(ca(heuer.set_axis(keys)), heuer.rename(index=lambda x: f"{x[0]}, {x[1:3]}"))


def test_named_rows_are_no_long_form(ca):
    votes = pd.DataFrame({"Y": [9, 9, 30, 4], "U": [3, 8, 1, 2], "N": [1, 20, 7, 8]}, list("abcd"))
    assert_analysis_of(ca(votes), votes)


def test_long_form_with_codes_or_with_its_counts_first(ca, heuer):
    def cells(table):
        return table.stack().rename_axis(["a", "b"]).rename("deaths").reset_index()

    assert_analysis_of(ca(cells(heuer)[["deaths", "a", "b"]], index=False), heuer)
    coded = pd.DataFrame(heuer.to_numpy())
    assert_analysis_of(ca(cells(coded), index=False), coded)
    heuer.loc["Total"] = heuer.sum()
    assert "--where 'a!=Total'" in ca(cells(heuer), index=False, fails=1)


def test_subtotals_and_bases_are_refused(ca, heuer):
    shares = (100 * heuer.div(heuer.sum(axis=1), axis=0)).round(1)
    assert "--drop 'N'" in ca(shares.assign(N=heuer.sum(axis=1)), fails=1)
    men = heuer[:17].sum().to_frame("Total men").T
    assert "Total men" in ca(pd.concat([heuer, men]), fails=1)
    harmless = pd.concat([heuer, men + 1])
    assert_analysis_of(ca(harmless), harmless)
    summed = pd.concat([heuer, heuer.sum().to_frame("Sum").T])
    assert "--where '!=Sum'" in ca(summed, fails=1)
    assert_analysis_of(ca(summed, "--where", "!=Sum"), heuer)


def test_stacked_table_joins_its_labels(ca, heuer):
    stacked = heuer.set_axis(
        pd.MultiIndex.from_tuples([(x[0], f"{x[1:]} y") for x in heuer.index], names=["sex", "age"])
    )
    result = ca(stacked.rename(index=lambda text: f"from {text}", level="age"))
    assert_analysis_of(result, heuer.rename(index=lambda x: f"{x[0]}, from {x[1:]} y"))


def test_bootstrap_gives_multinomial_variances(manyway, heuer):
    result = manyway("ca", HEUER, "--bootstrap", 2000)
    assert_analysis_of(result, heuer)
    values = result.table("dimensions")["singular_value"][:2].to_numpy()
    standard = places(result, "columns").to_numpy() / values
    rows = result.table("rows").set_index("label")
    for label in ("M21", "F51", "M76"):
        counts = heuer.loc[label].to_numpy()
        expected = np.cov(standard.T, fweights=counts) / counts.sum()
        found = rows.loc[label, ["variance1", "covariance", "variance2"]].astype(float)
        np.testing.assert_allclose(found, expected.ravel()[[0, 1, 3]], atol=0.1 * expected.max())


def test_bootstrap_of_cases_agrees_with_that_of_frequencies(manyway, ca, students):
    grouped = manyway("ca", STUDENTS, "--bootstrap", 1000)
    raw = ca(students.assign(wgt=7), "--bootstrap", 1000, "--weights", "wgt", index=False)
    variances = [result.table("columns")["variance1"] for result in (grouped, raw)]
    np.testing.assert_allclose(*variances, rtol=0.25)


def test_trajectories(manyway, ca, heuer):
    result = manyway("ca", STUDENTS, "--ordered", "hair=Blond|Red|Brown|Black")
    steps = result.table("columns").set_index("label")["step"].dropna().sort_values()
    assert list(steps.index) == ["hair:Blond", "hair:Red", "hair:Brown", "hair:Black"]
    rows = manyway("ca", HEUER, "--ordered", "M16:M31,F*").table("rows")
    assert rows["trajectory"].value_counts().to_dict() == {"F10 to F90+": 17, "M16 to M31": 4}
    counted = heuer.set_axis([f"shop {row}" for row in range(34)])
    assert "trajectory" not in ca(counted).table("rows")
    assert "low|middle|high" in manyway.error("ca", STUDENTS, "--ordered", "hair", status=2)


def test_faults_are_named(ca, heuer):
    assert "negative count" in ca(heuer.replace(247, -247), fails=1)
    assert "total of the others" in ca(heuer.assign(all=heuer.sum(axis=1)), fails=1)
    assert "--sample-size" in ca(heuer / 7, "--bootstrap", 9, fails=1)
    assert 'Did you mean "M16"' in ca(heuer, "--supplementary-rows", "M166", fails=2)
    assert "same profile" in ca(
        pd.DataFrame(np.outer([1, 5, 7], [2, 3, 9])).add_prefix("c"), fails=1
    )
    blanks = heuer.replace(0, np.nan)
    assert "--absent zero" in ca(blanks, fails=1)
    assert_analysis_of(ca(blanks, "--absent", "zero"), heuer)
    blocks = pd.DataFrame(np.kron(np.eye(2), [[5, 1], [2, 9]])).add_prefix("c")
    assert "disconnected" in ca(blocks).warnings[0]
