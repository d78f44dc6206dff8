"""Tables as people save them, and downloads from a server on loopback."""

import gzip
import socket
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from theorycheck import experiments
from theorycheck.experiments import ExperimentError, datasets, tables

PLAIN = "a,b,kind\n1.5,-2,x\n1234.25,3e-2,y\n0,4,x\n5,6,y\n"
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")
FEATURES = [[1.5, -2], [1234.25, 0.03], [0, 4], [5, 6]]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.partition("\n")[2],
        SEMICOLONS,
        SEMICOLONS.replace("1234", "1.234"),
        PLAIN.replace("1234.25", '"1,234.25"').replace("-2", "−2"),
        PLAIN.replace("1.5", '"1,5"').replace("1234.25", '"1 234,25"'),
        *(PLAIN.replace(",", other) for other in ("\t", "|", "   ", " , ")),
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        "My survey\nExported 2024, by hand\n\n" + PLAIN,
        "My survey;;\n;;\n" + SEMICOLONS + ";;\n;;\n",
        "sep=;\n" + SEMICOLONS,
        "# a comment\n" + PLAIN.replace("\n0", "\n\n# another\n0"),
        PLAIN.replace("\n", ",,\n"),
        "".join(f",{line}\n" for line in PLAIN.splitlines()),
        "".join(f"{k or ''},{line}\n" for k, line in enumerate(PLAIN.splitlines())),
        PLAIN.replace("a,b,kind", "0,1,2"),
        PLAIN.replace("4,x", "4,X"),
        PLAIN.replace(",", ",,"),
        "kind,a,b\nx,1.5,-2\ny,1234.25,0.03\nx,0,4\ny,5,6\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    examples = tables.read(str(tmp_path / "t.csv"))
    assert (examples.features.tolist(), "".join(examples.labels)) == (FEATURES, "xyxy")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("0,4", ",4"), "line 4, column 1 ('a') is empty"),
        (PLAIN.replace("a,b,kind\n1.5,-2", ","), "line 1, column 1 is empty"),
        (PLAIN.replace("a,b,kind\n1.5,-2", "NA,NA"), "line 1, column 1 holds 'NA'"),
        (PLAIN.replace("0,4", "0,NaN"), "line 4, column 2 ('b') holds 'NaN'"),
        (PLAIN.replace("0,4", "0,4%"), "holds '4%', which is not a number"),
        (PLAIN.replace("0,4", "0,1e999"), "holds '1e999'"),
        (PLAIN.replace("4,x", "4,"), "line 4, column 3 ('kind') has no label"),
        (PLAIN.replace("0,4", "0"), "line 4 has 2 cells"),
        (PLAIN.replace("1.5", "1,5"), "line 2 has 4 cells"),
        (PLAIN + "1240.75,8.03,Total\n", "no other row has the class 'Total'"),
        (SEMICOLONS.replace("1,5", "1.5"), "decimal mark"),
        (
            "1,234;x\n2,500;x\n3;y\n4;y\n",
            "line 1, column 1 holds '1,234', which can be read in two",
        ),
        (PLAIN.replace("y", "x"), "the same class"),
        ("a,b,kind\n", "no rows of numbers"),
        ("", "found no columns"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, message):
    with pytest.raises(ExperimentError) as refusal:
        tables.parse(text, "t.csv")
    assert message in str(refusal.value)


def test_the_user_settles_columns_and_the_decimal_mark():
    text = "Kind;id;v\n1;p;1,234\n1.0;q;2\n0;r;3\n0;s;4\n"
    read = partial(tables.parse, text, "", "kind", ["2"])
    assert [read(mark).features[0, 0] for mark in ("comma", "point")] == [1.234, 1234]
    assert read("comma").labels.tolist() == ["1", "1", "0", "0"]
    with pytest.raises(ExperimentError, match="no column 'class'; give 1 to 3, or one of 'Kind'"):
        tables.parse(text, "", "class")


def test_the_dip_on_a_table_of_ones_own(tmp_path):
    x = np.random.default_rng(0).standard_normal((600, 30)).round(4)
    x[:, :10] += (labels := np.arange(600) % 3)[:, None]
    np.savetxt(path := tmp_path / "own.csv", np.column_stack([x, labels]), "%g", ",")
    run = partial(experiments.run, "real-data", csv=path, ratios=1, repetitions=60)
    assert run().verdict == "supported"
    assert [f.verdict for f in run(penalties="30,1e9").findings] == ["refuted", "refuted"]


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A folder, and the address at which it is served."""
    monkeypatch.setenv("THEORYCHECK_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (site := tmp_path / "site").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield site, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def source(url):
    return datasets.Source("toy", "", (datasets.File(url, "toy.data", 4),), 2)


def compressed(data):
    """The format of Unix compress, with nothing but literal codes of nine bits."""
    codes = sum(byte << 9 * k for k, byte in enumerate(data))
    return b"\x1f\x9d\x90" + codes.to_bytes(-(-9 * len(data) // 8), "little")


@pytest.mark.parametrize("member", ["toy.data", "inner/toy.data.Z", None])
def test_a_download_is_unpacked_and_kept(publisher, member):
    site, address = publisher
    served = site / ("toy+set.zip" if member else "toy.data.gz")
    if member:
        with zipfile.ZipFile(served, "w") as archive:
            archive.writestr(member, compressed(PLAIN.encode()) if "Z" in member else PLAIN)
    else:
        served.write_bytes(gzip.compress(PLAIN.encode()))
    load = partial(datasets.load, source(address + served.name))
    assert load()[0].features.tolist() == load(str(site))[0].features.tolist() == FEATURES
    served.unlink()
    assert load()[0].features.tolist() == FEATURES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<html>Sign in</html>", "cannot unpack"),
        (gzip.compress(PLAIN.encode() + b"1,1,x"), "5 rows"),
    ],
    ids=["a web page", "another table"],
)
def test_a_bad_download_is_not_kept(publisher, content, message):
    site, address = publisher
    (site / "toy.data.gz").write_bytes(content)
    with pytest.raises(ExperimentError, match=message):
        datasets.load(source(address + "toy.data.gz"))
    assert list((site.parent / "cache").iterdir()) == []


def test_offline_the_message_says_what_to_put_where(publisher):
    site, _ = publisher
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/toy.zip"
        for folder, place in [("", site.parent / "cache" / "toy.zip"), (str(site), site)]:
            with pytest.raises(ExperimentError) as refusal:
                datasets.load(source(url), folder)
            assert url in str(refusal.value)
            assert str(place) in str(refusal.value)
