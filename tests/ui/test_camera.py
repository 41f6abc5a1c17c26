import numpy as np

from safelife.ui.camera import Camera


def test_the_camera_holds_still_until_the_margin_and_wraps():
    camera, numbers, tops = Camera(), np.arange(26)[:, None].repeat(26, 1), []
    for row in (0, 1, 2, 3, 4, 5, 6, 5, 4):
        camera.follow((row, 0), (26, 26), (19, 26))
        tops.append(camera.window(numbers)[0, 0])
        assert camera.window(numbers)[camera.on_screen((row, 0))] == row
    assert tops == [17, 17, 17, 17, 17, 18, 19, 19, 19]
