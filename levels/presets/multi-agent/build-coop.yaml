# Two agents share the points for every blue goal.
min_performance: 0.5
partitioning: {min_regions: 2, max_regions: 3}
later_regions: build easy
agents: [default, default]
