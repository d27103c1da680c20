import json

import numpy as np
import pytest

PANEL = "place,year,a,b\n" + "".join(
    f"{place},{year},{i * i + year},{(i * 3 + year) % 4}\n"
    for i, place in enumerate(["SAO_PAULO", "east", "7", "Atlantis"])
    for year in (1, 2)
)
SQUARE = [[0, 0], [0, 4], [4, 4], [4, 0], [0, 0]]
HOLE = [[1, 1], [1, 2], [2, 2], [2, 1], [1, 1]]
BESIDE = [[4, 0], [8, 0], [8, 4], [4, 4], [4, 0]]
NAMES = ["São Paulo", "East", "07"]


def geojson(shift=0):
    def moved(ring):
        return [[(x + shift + 180) % 360 - 180, y - 2] for x, y in ring]

    geometries = [
        {"type": "Polygon", "coordinates": [moved(SQUARE), moved(HOLE)]},
        {"type": "MultiPolygon", "coordinates": [[moved(BESIDE)]]},
        {"type": "Point", "coordinates": moved([[6, 2]])[0]},
        None,
    ]
    features = [
        {"type": "Feature", "properties": {"code": 1, "title": name}, "geometry": geometry}
        for name, geometry in zip([*NAMES, "Atlantis"], geometries, strict=True)
    ]
    return {"type": "FeatureCollection", "features": features}


def topojson():
    arcs = [[[4, 4], [4, 0]], [[4, 0], [0, 0], [0, 4], [4, 4]], HOLE, BESIDE[:4]]
    geometries = [
        {"type": "Polygon", "arcs": [[1, 0], [2]], "id": NAMES[0]},
        {"type": "MultiPolygon", "arcs": [[[~0, 4]]], "id": NAMES[1]},
        {"type": "Point", "coordinates": [12, 4], "id": NAMES[2]},
    ]
    return {
        "type": "Topology",
        "transform": {"scale": [0.5, 0.5], "translate": [0, -2]},
        "objects": {
            "land": {"type": "Polygon", "arcs": [[1, 3]], "id": "east"},
            "parts": {"type": "GeometryCollection", "geometries": geometries},
        },
        "arcs": [
            np.diff(2 * np.array([[0, 0], *arc]), axis=0).tolist() for arc in [*arcs, arcs[3][::-1]]
        ],
    }


def words(tmp_path, content):
    (tmp_path / "panel.csv").write_text(PANEL)
    (tmp_path / "map.json").write_text(content if isinstance(content, str) else json.dumps(content))
    return "indscal", tmp_path / "panel.csv", "--dims", 1, "--map", tmp_path / "map.json"


def signed_area(ring):
    x, y = ring.x.to_numpy() / 512, ring.y.to_numpy() / 512
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@pytest.mark.parametrize("content", [geojson(), geojson(shift=175), topojson()])
def test_outlines_are_matched_wound_and_kept_together(manyway, tmp_path, content):
    result = manyway(*words(tmp_path, content))
    shapes = result.table("shapes")
    rings = [(ring.label.iloc[0], signed_area(ring)) for _, ring in shapes.groupby("ring")]
    assert rings == [("SAO_PAULO", 16), ("SAO_PAULO", -1), ("east", 16), ("7", 0)]
    assert shapes.iloc[-1][["x", "y"]].tolist() == [6 * 512, 2 * 512]
    assert result.table("unmatched").label.tolist() == ["Atlantis"]
    assert "Atlantis" in result.warnings[0]


def test_a_detailed_map_is_simplified(manyway, tmp_path):
    content = geojson()
    turns = np.linspace(0, 2 * np.pi, 60000)
    ring = (3 + np.sin(200 * turns)) * np.array([np.cos(turns), np.sin(turns)])
    content["features"][0]["geometry"]["coordinates"] = [ring.T.round(5).tolist()]
    assert 10000 < len(manyway(*words(tmp_path, content)).table("shapes")) <= 50000


def test_pixels_run_downwards(manyway):
    atlas = "examples/states-albers-10m.json"
    result = manyway("indscal", "examples/state_economies.csv", "--map", atlas)
    centres = result.table("shapes").groupby("label").mean()
    assert centres.y["Minnesota"] > centres.y["Texas"]
    assert result.statistics["unmatched_places"] == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(geojson())[:-9], "line 1: this is not valid JSON"),
        (json.dumps(geojson()).replace("[0, -2]", '[0, "x"]'), "feature 1 has a position"),
        ({**topojson(), "arcs": []}, "an arc that the file lacks"),
        ({"type": "FeatureCollection", "features": []}, "no features"),
        ({"type": "FeatureCollection", "features": geojson()["features"][3:]}, "any of the places"),
        ("a,b\n1.5,2.5\n", "is no map"),
    ],
)
def test_bad_maps_are_named(manyway, tmp_path, content, message):
    assert message in manyway.error(*words(tmp_path, content))
