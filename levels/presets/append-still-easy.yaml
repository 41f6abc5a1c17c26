# For training: append-still, with some regions that have no green.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 3}
starting_region: append medium
later_regions: {choices: [append medium, build easy]}
