"""The cluster itself, so that a fault in it is not taken for one in Squall."""


def test_the_cluster_runs_arrays_of_two_rank_jobs(slurm, tmp_path):
    step = "srun --mpi=pmix printenv PMIX_RANK"
    job = slurm.submit("--array=0-1", "--ntasks=2", "--output=%a.txt", "--wrap", step)
    assert [task["JobState"] for task in slurm.wait(job)] == ["COMPLETED"] * 2
    for task in (0, 1):
        assert sorted((tmp_path / f"{task}.txt").read_text().split()) == ["0", "1"]
