import pytest

torch = pytest.importorskip("torch", reason="training needs the [train] extra")
torch.set_num_threads(1)  # on a busy machine, threads spend their time waiting for each other


@pytest.fixture
def train(cli, project):
    from training import SMALL

    def run(folder, *options, task="corridor.npz", **settings):
        assignments = [("--set", f"{name}={value}") for name, value in (SMALL | settings).items()]
        return cli("train", task, "-o", folder, *options, *sum(assignments, ()))

    return run
