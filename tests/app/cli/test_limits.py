"""Input past a stated limit is refused, within a small cap on memory and processor time."""

import resource
import struct

import pytest

MIB = 1 << 20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1024 * MIB, 1024 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.fixture
def refusal(squall, tmp_path):
    """The message of a command that must end as bad input, and write nothing."""

    def message(*args):
        before = set(tmp_path.iterdir())
        result = squall(*args, "--device", "cpu", code=2, preexec_fn=cap)
        assert set(tmp_path.iterdir()) == before
        assert len(result.stderr) < 1000
        return result.stderr

    return message


def sparse(path, size, head=b""):
    with path.open("wb") as file:
        file.write(head)
        file.truncate(size)


@pytest.mark.parametrize(
    ("args", "limit"),
    [
        (["run", "huge"], "1 MiB"),
        (["run", "cavity", "--set", "mesh.y.faces=huge"], "64 MiB"),
        (["run", "cavity", "--set", "body.a.stl=huge"], "3072 MiB"),
        (["sweep", "cavity", "--table", "huge"], "16 MiB"),
    ],
)
def test_a_huge_file(refusal, tmp_path, args, limit):
    sparse(tmp_path / "huge", 8192 * MIB)
    assert f"larger than the limit of {limit}" in refusal(*args)


def test_a_file_without_end(refusal):
    assert "limit of 64 MiB" in refusal("run", "cavity", "--set", "mesh.y.faces=/dev/zero")


def test_too_many_triangles(refusal, tmp_path):
    count = 50_000_000
    sparse(tmp_path / "fine.stl", 84 + 50 * count, bytes(80) + struct.pack("<I", count))
    assert f"{count} triangles, past the limit" in refusal(
        "run", "cavity", "--set", "body.a.stl=fine.stl"
    )


CASE_TEXTS = {
    "limit is 200000": '[parameters]\na = "' + "1+" * 400_000 + '1"',
    "deeply than the limit of 200": '[parameters]\na = "' + "(" * 190_000 + '"',
    "deeply than the limit of 16": "a." * 400_000 + "a = 1",
    "nested": "a = " + "[" * 900_000,
    "keys than the limit of 1000": "".join(f"a{n} = 1\n" for n in range(80_000)),
}


@pytest.mark.parametrize("cause", CASE_TEXTS)
def test_a_case_file(refusal, tmp_path, cause):
    (tmp_path / "flow.toml").write_text(CASE_TEXTS[cause])
    assert cause in refusal("run", "flow.toml")


@pytest.mark.parametrize(
    ("case", "setting", "cause"),
    [
        ("cavity", "mesh.x.cells=1e12", "at most 1048576"),
        ("cavity", "parameters.N=1e6", "in a plane"),
        ("sphere", "parameters.N=1e9", "1048576 cells an axis"),
        ("sphere", "parameters.N=4800", "in all"),
        ("taylor-green", "parameters.N=8192", "of memory"),
    ],
)
def test_too_many_cells(refusal, case, setting, cause):
    assert cause in refusal("run", case, "--set", setting)


def test_too_many_faces(refusal, tmp_path):
    (tmp_path / "y.txt").write_text("\n".join(map(str, range(2_000_000))))
    assert "1048576 cells an axis" in refusal("run", "cavity", "--set", "mesh.y.faces=y.txt")


TABLES = {
    "cases than the limit of 100000": "parameters.Re\n" + "1\n" * 5_000_000,
    "keys than the limit of 100": "time.cfl," * 1000 + "\n" + "1," * 1000,
    "values than the limit of 256": "parameters." + "a" * 100_000 + "\n" + "1\n" * 90_000,
    "columns than the limit of 100000": "," * 16_000_000,
}


@pytest.mark.parametrize("cause", TABLES)
def test_a_table(refusal, tmp_path, cause):
    (tmp_path / "runs.csv").write_text(TABLES[cause])
    assert cause in refusal("sweep", "cavity", "--table", "runs.csv")


def test_a_product_of_many_lists(refusal):
    values = ",".join(map(str, range(1000)))
    lists = [f"--vary=parameters.{name}={values}" for name in "abcdefg"]
    assert "cases than the limit of 100000" in refusal("sweep", "cavity", *lists)
