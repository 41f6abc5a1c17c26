# Build on blue goals among green still lifes.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 3}
later_regions: append medium
