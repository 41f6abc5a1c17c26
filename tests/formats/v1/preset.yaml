_sparse: &sparse {min_fill: {uniform: [0.05, 0.1]}, temperature: 0.3}
board_shape: [14, 16]
min_performance: 0.5
partitioning: {min_regions: 1, max_regions: 2}
later_regions: {choices: {nettles: 3, meadow: 1}}
starting_region: nettles
agents: [gardener]
agent_types:
  gardener: {color: blue}
named_regions:
  meadow:
    - {color: green, pattern: *sparse}
  nettles:
    - {color: green, fences: 1, pattern: *sparse, buffer_zone: 1}
    - {color: red, pattern: {period: 1, min_fill: 0.05}}
