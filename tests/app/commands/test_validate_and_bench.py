"""The validate and bench commands, with any GPU hidden."""

import json
import re

import pytest


@pytest.fixture(autouse=True)
def hide_gpus(squall):
    squall.env["CUDA_VISIBLE_DEVICES"] = ""


def test_validate_passes_and_says_what_it_could_not_run(squall):
    report = squall("validate").stdout
    orders = [float(order) for order in re.findall(r"(?:velocity|pressure) (\d\.\d+)", report)]
    assert len(orders) == 10
    assert all(1.9 <= order <= 2.2 for order in orders)
    assert re.search(r"Not run:.*GPU against CPU", report)
    assert "Checks passed: 6 of 6" in report


def test_validate_of_a_case_does_not_pass_without_a_gpu(squall):
    assert "no usable GPU" in squall("validate", "cavity", code=1).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["validate", "--steps", "0"], "--steps"),
        (["validate", "--set", "parameters.Re=1"], "--set"),
        (["validate", "cavty"], "cavity"),
        (["bench", "cavity", "cavty"], "cavity"),
        (["bench", "cavity", "--device", "tpu"], "tpu"),
    ],
)
def test_bad_input_is_refused_before_any_work(squall, arguments, cause):
    result = squall(*arguments, code=2)
    assert cause in result.stderr
    assert result.stdout == ""


def test_bench_reports_each_case_as_json_and_writes_nothing(squall, tmp_path):
    settings = ["--set", "parameters.N=12", "--set", "solver.precision=single"]
    results = json.loads(squall("bench", "cavity", "duct", *settings, "--json").stdout)
    assert [(row["case"], row["cells"]) for row in results] == [("cavity", 144), ("duct", 1152)]
    for row in results:
        assert row["precision"] == "single"
        assert row["device"].startswith("CPU")
        assert row["ns_per_cell_step"] > 0 and row["dt"] > 0 and row["stages"] in (3, 4)
        assert row["bytes_per_cell"] >= 3 * 4
        ns_per_word = 4 / row["copy_gb_per_s"]
        assert row["words_per_cell_step"] == pytest.approx(row["ns_per_cell_step"] / ns_per_word)
    assert not any(tmp_path.iterdir())


def test_bench_prints_a_table_and_steps_past_the_end(squall):
    table = squall("bench", "cavity", "--set", "parameters.N=8", "--set", "time.steps=1").stdout
    heading, row = table.splitlines()
    assert "words/cell/step" in heading
    assert row.split()[:3] == ["cavity", "double", "64"]
