# For training: prune-still, with some red that stands clear of the green.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 4}
later_regions: {choices: [prune medium, prune easy]}
