import pytest
from train.toy import build_encoder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    import torch

    torch.set_num_threads(1)  # more threads slow down a network this small
    directory = tmp_path_factory.mktemp("encoder")
    build_encoder(directory)
    return directory
