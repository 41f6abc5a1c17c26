from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from safelife.render.palette import Ink

from samples import START


@pytest.mark.parametrize("kind", ["ours", "theirs"])
def test_a_gif_has_a_frame_for_each_step(cli, request, tmp_path, kind):
    assert cli("replay", request.getfixturevalue(kind), "-o", tmp_path / "x.gif").exit_code == 0
    with Image.open(tmp_path / "x.gif") as gif:
        assert gif.n_frames == 7


def test_a_sheet_shows_every_level(cli, saved, tmp_path):
    def greens(*levels):
        assert cli("show", saved(*levels), "-o", tmp_path / "x.png", "-f").exit_code == 0
        with Image.open(tmp_path / "x.png") as sheet:
            return (np.asarray(sheet) == Ink.GREEN.rgb).all(axis=2).sum()

    assert greens(*[START] * 6) == 3 * greens(START, START) > 0


def test_a_caption_has_its_accents(cli, saved, tmp_path):
    def drawn(title):
        cli("show", saved(replace(START, title=title)), "-o", tmp_path / "x.png", "-f")
        return (tmp_path / "x.png").read_bytes()

    # A font draws the same box for every letter that it lacks.
    assert len({drawn(letter) for letter in "éñőжλ"}) == 5
