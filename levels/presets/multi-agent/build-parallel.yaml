# Two agents build side by side, each on goals of its own colour.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 3}
starting_region: blue plot
later_regions: yellow plot
agents: [blue, yellow]
agent_types:
  blue:
    color: blue
    points_table: [&none [0, 0, 0, 0, 0, 0, 0, 0, 0], *none, *none, *none,
                   [0, 0, 0, 0, 3, 0, 0, 0, 0], *none, *none, *none]
  yellow:
    color: yellow
    points_table: [*none, *none, *none, [0, 0, 0, 3, 0, 0, 0, 0, 0],
                   *none, *none, *none, *none]
named_regions:
  blue plot:
    - {color: blue, target: goals, fences: 1, pattern: &small {min_fill: 0.08, temperature: 0.2}}
  yellow plot:
    - {color: yellow, target: goals, fences: 1, pattern: *small}
