# Remove red oscillators from among green ones.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 3}
starting_region: berry patch dynamic
later_regions: {choices: [prune dynamic medium, prune dynamic hard]}
