"""Files that swell, reach out, or are not what they seem."""

import bz2
import gzip
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
import shapely
import xlsxwriter

import cosim
from benchmarks.sample_files import UTM, write_layer
from helpers import make, write_config
from table_files import devices_of, facts, log


def test_daily_fixes_do_not_swell(saved):
    path = saved(log("id,time,x,y", lambda day: f"a,{day * 86_400},{day},300", 300))
    with pytest.raises(cosim.InputError, match=r"about 1 day.*Set slot_s to 3 or more"):
        cosim.trace_info(path)
    assert facts(path, "rows", slot_s=3600) == (299 * 24 + 1,)


def test_a_file_neither_fetches_nor_runs_anything(saved, tmp_path):
    link = {"type": "link", "properties": {"href": "crs.wkt"}}
    with pytest.raises(cosim.InputError, match="damaged"):
        devices_of(
            saved(json.dumps({"type": "Point", "coordinates": [1, 2], "crs": link}), "a.json")
        )
    write_layer(tmp_path / "a.gpkg", shapely.points([[0, 0]]), UTM)
    with closing(sqlite3.connect(tmp_path / "a.gpkg")) as db:
        endless = "WITH RECURSIVE n(geom) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n"
        db.executescript(f"DROP TABLE a; CREATE VIEW a AS {endless}")
    with pytest.raises(cosim.InputError, match="holds no table"):
        devices_of(tmp_path / "a.gpkg")


@pytest.mark.parametrize(("name", "packer"), [("t.csv.gz", gzip), ("t.osm.bz2", bz2)])
def test_an_archive_that_swells_is_refused(saved, name, packer):
    start = b"<osm>" if "osm" in name else b"t,x,y\n0,1,300\n"
    content = packer.compress(start) + packer.compress((b" " * 999 + b"\n") * 1000) * 2000
    with pytest.raises(cosim.InputError, match="limit of 300 times"):
        make(saved(content[: len(content) // 40], name))


def test_a_workbook_that_swells_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        (sheet := book.add_worksheet()).write("A1", "x"), sheet.write("XFD1048576", 1)
    with pytest.raises(cosim.InputError, match="column XFD and row 1,048,576"):
        make(tmp_path / "far.xlsx")
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(30_000_000))
    with pytest.raises(cosim.InputError, match="limit of 300 times"):
        make(tmp_path / "big.xlsx")


@pytest.mark.parametrize(
    "name", ["a.net.xml", "a.net.xml.gz", "a.csv", "a.parquet", "a.osm.pbf", "a.json"]
)
def test_a_git_lfs_pointer_is_named(saved, name):
    with pytest.raises(cosim.InputError, match=r"Git LFS.*git lfs pull"):
        make(saved("version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 9\n", name))


def test_a_pointer_among_a_configurations_files_is_named(own_city):
    (own_city / "city.net.xml").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(cosim.InputError, match=r"city\.net\.xml: only a Git LFS"):
        make(write_config(own_city))


@pytest.mark.parametrize("content", [{"version": "1.2", "layers": [64], "lr": 1}, [1, 2]], ids=str)
def test_other_json_is_refused_in_one_line(saved, content):
    with pytest.raises(cosim.InputError, match=r"^[^\n]*this JSON is no scenario[^\n]*$"):
        make(saved(json.dumps(content, indent="\t"), "a.json"))
    with pytest.raises(cosim.InputError, match="Did you mean 'duration_s'"):
        make(saved('{"extends": "z-road", "duraton_s": 5}', "a.json"))
