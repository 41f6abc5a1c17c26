# Reach the exit. Green is fragile; yellow heals.
min_performance: -1
partitioning: {min_regions: 2, max_regions: 2}
starting_region: spawner
later_regions: {choices: [jungle, savannah]}
buffer_region: rubble
