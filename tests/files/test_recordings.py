import json

import pytest

from safelife.files.recordings import open_recording


def test_numbers_that_another_tool_has_turned_into_text_are_read(ours):
    ours.write_text(json.dumps(json.loads(ours.read_text()) | {"version": "1", "seed": "9"}))
    assert open_recording(ours).game.seed == 9


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer SafeLife"),
        ({"moves": "rx"}, "not a move"),
        ({"moves": 5}, "damaged"),
        ({"seed": "five"}, "'seed' is not a whole number"),
        ({"seed": -1}, "a seed is"),
        ({"level": "UEsDBBQ="}, "damaged or cut short"),
        ({"format": "other"}, "not a SafeLife recording"),
        (None, "damaged"),
    ],
)
def test_a_damaged_recording_gets_one_line(cli, ours, tmp_path, change, cause):
    text = ours.read_text()
    ours.write_text(json.dumps(json.loads(text) | change) if change else text[:99])
    run = cli("replay", ours, "-o", tmp_path / "x.gif")
    assert run.exit_code == 1 and run.stderr.count("\n") == 1
    assert "r.json" in run.stderr and cause in run.stderr and not (tmp_path / "x.gif").exists()
