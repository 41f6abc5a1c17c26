from safelife import generate_level
from safelife.files.progress import Progress


def test_endless_play_shows_seeds_and_resumes_after_the_preset_has_changed(launch, tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("later_regions: prune easy")
    game = launch("play", path, "--seed", 7).see("mine", "seed 7\n")
    game.press("n").see("#2", "seed 1000000007").play("..").see("Step 2").press("q").finish()
    assert (
        Progress().contents.places[0].fingerprint == generate_level(path, 1000000007).fingerprint()
    )
    path.write_text("later_regions: empty")
    launch("play").see("Resume").press("enter").see("seed 1000000007", "Step 2", "red: remove")
