"""Files from Windows and spreadsheets, and a locale with a decimal comma, change no result."""

import subprocess

from support import CHANNEL, monitor, summary
from sweep_support import column, sweep

SHORT = "time.steps=3"


def decimal_comma_locale(folder):
    """The environment of a German user. Few machines have that locale, so it is compiled."""
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], check=True)
    env = {"LOCPATH": str(folder), "LC_ALL": "de_DE", "LANG": "de_DE"}
    assert subprocess.check_output(["/usr/bin/locale", "decimal_point"], env=env) == b",\n"
    return env


def tetrahedron():
    corners = ["0.5 -0.75 0.25", "2.5 -0.75 0.25", "0.5 0.75 0.25", "0.5 -0.75 1.75"]
    facets = [
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {corners[n]}\n" for n in triangle)
        + "endloop\nendfacet\n"
        for triangle in [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
    ]
    return f"solid\n{''.join(facets)}endsolid\n"


def write_case(folder, faces, stl, **saving):
    folder.mkdir()
    text = CHANNEL.replace("range = [0, 2], cells = 7", f'faces = "{faces}"')
    files = {
        "flow.toml": f'{text}[body.wedge]\nstl = "{stl}"\n',
        faces: "z\n0\n0.35\n0.6\n1\n1.25\n1.5\n2\n",
        stl: tetrahedron(),
    }
    for name, content in files.items():
        (folder / name).write_text(content, **saving)
    return folder / "flow.toml"


def test_the_results_are_those_of_clean_files(squall, tmp_path):
    squall.run(write_case(tmp_path / "plain", "z.txt", "a.stl"), SHORT, "-o", "clean")

    squall.env |= decimal_comma_locale(tmp_path)
    case = write_case(
        tmp_path / "Strömung (neu)",
        "Gitter für z.csv",
        "Keil é.STL",
        encoding="utf-8-sig",
        newline="\r\n",
    )
    out = tmp_path / "Läufe, März"
    squall.run(case, "time.steps=3.0", "boundary.y_min=Wall", "mesh.x.cells=12.0", "-o", out)
    for name in ("monitor.csv", "flow.xdmf"):
        assert (out / name).read_text() == (tmp_path / "clean" / name).read_text()
    assert summary(out)["final"] == summary(tmp_path / "clean")["final"]

    table = tmp_path / "Fälle 1.csv"
    rows = "time.steps;fluid.viscosity;solver.precision\n3;0,01;Double\n"
    table.write_text(rows, encoding="utf-8-sig", newline="\r\n")
    sweep(squall, "--table", table, "-o", "swept", case=out / "case.toml")
    (energy,) = column(tmp_path / "swept", "kinetic_energy")
    assert float(energy) == monitor(out)["kinetic_energy"][-1]
