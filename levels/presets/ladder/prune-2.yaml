# Rung 2 of 5 for removing red.
min_performance: 0.95
partitioning: {min_regions: 2, max_regions: 3}
later_regions: prune easy
