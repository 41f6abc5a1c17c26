# The hardest regions, and most of their points to earn.
min_performance: 0.8
partitioning: {min_regions: 2, max_regions: 4}
later_regions:
  choices: [
    spawner hard, spawner with goals, forest, briar patch hard, polyculture, bonsai, build hard,
    append hard, append dynamic hard, remove hard, remove dynamic hard, prune hard,
    prune dynamic hard]
buffer_region: {choices: [rubble, null]}
