# Remove red, beside a pen of spawners.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 3}
starting_region: empty spawner
later_regions: prune medium
