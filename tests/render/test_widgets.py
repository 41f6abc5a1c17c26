from safelife.render.widgets import amount, percent


def test_some_damage_is_never_rounded_to_none():
    assert list(map(percent, (0, 0.001, 0.014, 1))) == ["0%", "<1%", "1%", "100%"]
    assert list(map(amount, (0, 0.01, 0.26, 4))) == ["0", "<0.1", "0.3", "4"]
