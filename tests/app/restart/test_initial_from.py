"""Starting from another run, checkpoint or snapshot."""

import h5py
import numpy as np
import pytest
from support import checkpoints, read, snapshots, summary

# A vortex between slip walls, steady with no viscosity.
VORTEX = """
[parameters]
N = 16
[mesh]
x = { range = [0, "2*pi"], cells = "2*N" }
y = { range = [0, "pi"], cells = "N", cluster = "min", ratio = 2 }
[fluid]
viscosity = 0
[boundary]
x = "periodic"
y = "slip"
[initial]
velocity = ["sin(x + 1)*cos(y)", "-cos(x + 1)*sin(y)"]
[time]
steps = 1
dt = 1e-9
"""

DEEP = ["mesh.z={ range = [0, 5], cells = 3 }", "boundary.z=periodic"]


@pytest.fixture
def vortex(tmp_path):
    (tmp_path / "vortex.toml").write_text(VORTEX)
    (tmp_path / "still.toml").write_text(VORTEX.replace("velocity = ", "# "))


def error_of_vortex(folder):
    first = read(snapshots(folder)[0])
    _, y, x = np.meshgrid(first["z"], first["y"], first["x"] + 1, indexing="ij")
    exact = np.stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x], axis=-1)
    return np.abs(first["velocity"] - exact).max()


@pytest.mark.parametrize("source", ["flow.out", "checkpoint", "snapshot"])
def test_on_the_same_mesh_the_staggered_velocity_is_kept(squall, out, source):
    fields = 'output.fields=["velocity", "face_velocity"]'
    squall.run("flow.toml", fields)
    path = {"checkpoint": checkpoints(out)[-1], "snapshot": snapshots(out)[-1]}.get(source, source)
    squall.run("flow.toml", fields, f"initial.from={path}", "initial.time=source", "-o", "next")
    last, first = read(snapshots(out)[-1]), read(snapshots(out.parent / "next")[0])
    assert first["time"] == last["time"]
    for axis in "xyz":
        name = f"face_velocity_{axis}"
        np.testing.assert_allclose(first[name], last[name], atol=1e-13, rtol=0)


@pytest.mark.parametrize("every", ["00:30:00", "never"], ids=["checkpoint", "snapshot"])
def test_another_mesh_is_reached_at_second_order(squall, vortex, tmp_path, every):
    errors = []
    for n in (16, 32):
        squall.run("vortex.toml", f"parameters.N={n}", f"checkpoint.every={every}", "-o", f"a{n}")
        finer = [f"parameters.N={2 * n}", "mesh.y.cluster=max", "mesh.x.range=[-1, '4*pi - 1']"]
        squall.run("still.toml", *finer, f"initial.from=a{n}", "-o", f"b{n}")
        errors.append(error_of_vortex(tmp_path / f"b{n}"))
    assert np.log2(errors[0] / errors[1]) > 1.8


def test_2d_starts_3d_in_another_precision_but_not_the_reverse(squall, vortex, tmp_path):
    squall.run("vortex.toml")
    squall.run("still.toml", *DEEP, "initial.from=vortex.out", "solver.precision=single")
    deep, two_d = (
        read(snapshots(tmp_path / f)[0])["velocity"] for f in ("still.out", "vortex.out")
    )
    np.testing.assert_allclose(deep, np.repeat(two_d, 3, axis=0), atol=1e-5)
    assert "3D" in squall.run("still.toml", "initial.from=still.out", "-o", "no", code=2).stderr


def test_a_flow_that_only_decays_is_not_taken_to_be_at_rest(squall):
    small = ["taylor-green", "parameters.N=12", "time.steps=1"]
    assert "diffusion is explicit" in squall.run(*small).stderr
    later = squall.run(*small, "initial.from=taylor-green.out", "-o", "next")
    assert "diffusion is explicit" in later.stderr


def test_a_domain_beyond_the_source_is_pointed_out(squall, vortex):
    squall.run("vortex.toml")
    wider = squall.run("still.toml", "initial.from=vortex.out", "mesh.y.range=[0, 4]")
    assert "covers only y" in wider.stderr


def test_a_run_continues_after_its_source_has_moved_on(squall, out):
    squall.run("flow.toml")
    start = ["initial.from=flow.out", "-o", "next"]
    squall.run("flow.toml", *start, "time.steps=20")
    squall.run("flow.toml", "initial.from=flow.out", "-o", "straight")
    squall.run("flow.toml", "time.steps=60")
    squall.run("flow.toml", *start)
    assert summary(out.parent / "next")["final"] == summary(out.parent / "straight")["final"]


@pytest.mark.parametrize(
    ("name", "shape", "cause"),
    [
        ("velocity", (7, 12, 10, 3), "velocity does not fit"),
        ("velocity", (7, 10, 12, 2), "velocity does not fit"),
        ("velocity", (7, 10, 0, 3), "neither velocity"),
        ("face_velocity_x", (7, 10, 12), "face_velocity_x does not fit"),
    ],
)
def test_an_array_of_the_users_own_must_fit_the_mesh(squall, out, name, shape, cause):
    squall.run("flow.toml", "time.steps=0")
    with h5py.File(snapshots(out)[0], "r+") as file:
        file.pop(name, None)
        file[name] = np.ones(shape)
    source = f"initial.from={snapshots(out)[0]}"
    assert cause in squall.run("flow.toml", source, "-o", "next", code=2).stderr
    assert not (out.parent / "next").exists()


def test_a_checkpoint_with_an_empty_array_is_damaged(squall, out):
    squall.run("flow.toml", "time.steps=1")
    with h5py.File(checkpoints(out)[-1], "r+") as file:
        del file["potential"]
        file["potential"] = np.ones((7, 10, 0))
    assert "damaged" in squall.run("flow.toml", "initial.from=flow.out", "-o", "b", code=2).stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["initial.from=flow.toml"], "flow.toml"),
        (["initial.from=."], "no checkpoint and no snapshot"),
        (["initial.from=flow.out/snapshots/000000.h5"], "velocity"),
        (["initial.from=flow.out", "initial.time=source", "time.end=0.1"], "time.end"),
    ],
)
def test_an_unfit_source_is_bad_input(squall, out, settings, cause):
    squall.run("flow.toml", 'output.fields=["pressure"]')
    assert cause in squall.run("flow.toml", *settings, "-o", "next", code=2).stderr
    assert cause in squall("check", "flow.toml", *(f"--set={s}" for s in settings), code=2).stderr
    assert not (out.parent / "next").exists()
