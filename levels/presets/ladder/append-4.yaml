# Rung 4 of 5 for building on blue goals.
min_performance: 0.7
partitioning: {min_regions: 2, max_regions: 3}
later_regions: append hard
