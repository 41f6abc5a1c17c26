# A bit of everything.
board_shape: [26, 26]
