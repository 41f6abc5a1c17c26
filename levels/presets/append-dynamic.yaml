# Build on blue goals among green oscillators.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 2}
later_regions: append dynamic hard
