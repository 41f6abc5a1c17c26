# Two agents race for the blue goals; each scores only its own colour.
min_performance: 0.4
partitioning: {min_regions: 2, max_regions: 3}
later_regions: build easy
agents: [red, yellow]
agent_types:
  red:
    color: red
    points_table: [&none [0, 0, 0, 0, 0, 0, 0, 0, 0], *none, *none, *none,
                   [0, 3, 0, 0, 0, 0, 0, 0, 0], *none, *none, *none]
  yellow:
    color: yellow
    points_table: [*none, *none, *none, *none,
                   [0, 0, 0, 3, 0, 0, 0, 0, 0], *none, *none, *none]
