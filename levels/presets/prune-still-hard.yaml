# Remove red that is hardened, or grows among trees.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 3}
starting_region: berry patch
later_regions: {choices: [prune medium, prune hard]}
