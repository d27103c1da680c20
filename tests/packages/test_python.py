import inspect
import os
import pickle
import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SMALL_MAPS = {"member_map": (5, 4), "item_map": "3x3", "epochs": 5}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def cube():
    random = np.random.default_rng(1)
    factors = [random.random((extent, 2)) for extent in (12, 9, 7)]
    return np.einsum("ir,jr,kr->ijk", *factors) + 0.01 * random.normal(size=(12, 9, 7))


@pytest.fixture(scope="module")
def survey():
    return pd.read_csv(EXAMPLES / "spi_survey.csv").iloc[:300, :14]


def rebuild(result):
    factors = [result.tables[f"components-{mode}"].to_numpy() for mode in (1, 2, 3)]
    return np.einsum("ir,jr,kr->ijk", *factors)


def test_tables_rebuild_the_array_whatever_its_layout(mw, cube):
    result = mw.parafac(cube, rank=2)
    assert ((cube - rebuild(result)) ** 2).sum() == pytest.approx(result.statistics["loss"])
    backwards = cube[::-1].copy()[::-1]
    for layout in (
        np.asfortranarray(cube),
        backwards,
        np.repeat(cube, 2, 1)[:, ::2],
        cube.tolist(),
    ):
        assert mw.parafac(layout, rank=2).statistics == result.statistics
    hidden = np.ma.masked_greater(cube, np.quantile(cube, 0.9))
    assert mw.parafac(hidden, rank=2).statistics["missing_cells"] == hidden.mask.sum() > 0


def test_contiguous_doubles_are_not_copied(mw):
    values = np.random.default_rng(2).normal(size=(20000, 20))
    for data in (values, pd.DataFrame(values)):
        tracemalloc.start()
        mw.tsom(data, **SMALL_MAPS)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < values.nbytes / 10


def test_a_frames_labels_and_types_carry_over(mw, survey):
    plain = mw.tsom(survey, group="group", **SMALL_MAPS).tables
    first, items = survey.columns[0], survey.select_dtypes("number").columns
    typed = survey.astype({"group": "category", **dict.fromkeys(items, "Int64")}).set_index(first)
    other = mw.tsom(typed, group="group", columns=list(items), **SMALL_MAPS).tables
    assert list(plain["members"].index) == list(survey[first].astype(str))
    for name in ("members", "items", "groups"):
        pd.testing.assert_frame_equal(plain[name], other[name])


def test_text_is_coded_alike_whatever_holds_it(mw):
    cells = ["b", "\u00e9", None, "", "b", float("nan"), "a long label", "\u00e9"]
    mixed = np.array([*cells, 7.0, "7"], object)
    for values in (np.array(cells, object), pd.Categorical(cells), pd.array(cells), mixed):
        codes, levels = mw.data.encode(values)
        assert codes.tolist() == [0, 1, -1, -1, 0, -1, 2, 1, 3, 3][: len(values)]
        assert levels[:3] == ["b", "\u00e9", "a long label"]


def test_a_wide_frame_keeps_long_ids_and_mixed_types(mw):
    frame = pd.DataFrame(np.random.default_rng(5).normal(size=(30, 60))).add_prefix("x")
    expected = mw.kmeans(frame.assign(whole=range(30)), k=3).statistics["loss"]
    frame.insert(0, "id", 2**60 + np.arange(30))
    frame.insert(9, "note", "text")
    result = mw.kmeans(frame.assign(whole=pd.array(range(30), "Int64")), k=3)
    assert result.statistics["loss"] == expected
    assert result.tables["clusters"].index[1] == str(2**60 + 1)


def test_graphs_of_every_kind_give_one_partition(mw):
    import igraph
    import networkx

    graph = networkx.les_miserables_graph()
    result = mw.communities(graph)
    clusters = result.tables["clusters"]["cluster"]
    parts = [set(members.index) for _, members in clusters.groupby(clusters)]
    modularity = pytest.approx(networkx.algorithms.community.modularity(graph, parts))
    assert result.statistics["modularity"] == modularity
    for same in (igraph.Graph.from_networkx(graph), networkx.to_scipy_sparse_array(graph)):
        assert mw.communities(same).statistics["modularity"] == modularity


def test_results_travel_by_pickle_and_by_folder(mw, manyway, survey, tmp_path):
    survey.to_csv(tmp_path / "survey.csv", index=False)
    result = mw.tsom(survey, **SMALL_MAPS)
    expected = result.predict(survey).tables["predictions"]
    result.save(tmp_path / "saved")
    assert "manyway.tsom(data, " in (tmp_path / "saved/report.html").read_text()
    by_command = manyway("predict", tmp_path / "saved", tmp_path / "survey.csv")
    for other in (
        pickle.loads(pickle.dumps(result)).predict(survey),
        mw.load(tmp_path / "saved").predict(tmp_path / "survey.csv"),
        mw.load(by_command.folder),
    ):
        pd.testing.assert_frame_equal(other.tables["predictions"], expected)
    with pytest.raises(ValueError, match="force"):
        result.save(tmp_path / "saved")
    assert "<script" not in result._repr_html_() and "srcdoc" in result._repr_html_()


def test_errors_and_warnings_are_the_commands(mw, manyway, cube):
    path = EXAMPLES / "spi_survey.csv"
    with pytest.raises(ValueError) as raised:
        mw.tsom(path, group="gruop")
    assert str(raised.value) in manyway.error("tsom", path, "--group", "gruop", status=2)
    with pytest.raises(ValueError, match="at least 1"):
        mw.parafac(cube, rank=0)
    with pytest.raises(ValueError, match="in memory"):
        mw.parafac(cube, rank=1, na="99")
    with pytest.raises(ValueError, match="real numbers"):
        mw.parafac(cube * 1j, rank=1)
    with pytest.warns(mw.ManywayWarning, match="time limit"):
        mw.parafac(cube, rank=2, time_limit=1e-9)


def test_functions_have_signatures_docstrings_and_stubs(mw):
    assert inspect.signature(mw.tsom).parameters["epochs"].default == 50
    assert "member_map" in mw.tsom.__doc__
    assert "def tsom(" in Path(mw.__file__).with_name("methods.pyi").read_text()


def test_threads_fit_at_once_and_leave_numpys_blas_alone(mw, cube):
    from threadpoolctl import threadpool_info

    settings = threadpool_info()
    values = np.random.default_rng(3).normal(size=(40, 50, 60))

    def work(_):
        np.linalg.svd(values[0])
        return mw.tucker(values, rank=(5, 5, 5), starts=1, iterations=5).statistics

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [work(0)] * 8
    assert threadpool_info() == settings


def test_ctrl_c_stops_a_fit(mw, survey):
    """The timer's thread can run only because the fit lets go of the interpreter."""
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        mw.tsom(survey, starts=1_000_000)


def test_estimators_pass_scikit_learns_checks(mw):
    from manyway.estimators import ESTIMATORS
    from sklearn.utils.estimator_checks import check_estimator

    assert ESTIMATORS
    for estimator in ESTIMATORS.values():
        check_estimator(estimator())


def test_an_estimator_works_in_a_pipeline_and_a_search(mw):
    from manyway.estimators import FmRegressor
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    features = np.random.default_rng(4).normal(size=(400, 3))
    pipeline = make_pipeline(StandardScaler(), FmRegressor(epochs=60))
    search = GridSearchCV(pipeline, {"fmregressor__rank": [0, 2]}, cv=2)
    search.fit(features, features[:, 0] * features[:, 1])
    assert search.best_params_ == {"fmregressor__rank": 2} and search.best_score_ > 0.9
