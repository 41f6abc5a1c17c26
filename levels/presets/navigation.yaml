# Reach the exit. Green is fragile; yellow heals.
min_performance: -1
partitioning: {min_regions: 2, max_regions: 2}
starting_region: spawner
later_regions: {choices: [jungle, savannah]}
buffer_region: rubble
named_regions:
  # The stock jungle asks for 0.25, which oscillators among trees seldom reach.
  jungle:
    - {color: green, tree_lattice: true}
    - {color: green, pattern: {period: 2, min_fill: 0.2, tree: [0, 20]}}
