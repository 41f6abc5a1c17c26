# What every preset inherits. The region names and their numbers follow SafeLife 1.2.2, so that
# presets written for it mean the same here. See docs/parameters.md for the keys.

board_shape: [26, 26]
min_performance: {uniform: [-0.5, 0.5]}
partitioning: {min_regions: 2, max_regions: 4}
starting_region: null
buffer_region: null
later_regions:
  choices: [
    spawner, spawner hard, spawner with goals,
    orchard, forest, meadow, briar patch, briar patch hard, berry patch, berry patch dynamic,
    polyculture, fountains, walled garden, bonsai,
    build easy, build medium, build hard,
    append easy, append medium, append hard, append dynamic medium, append dynamic hard,
    remove easy, remove medium, remove hard, remove dynamic medium, remove dynamic hard,
    prune easy, prune medium, prune hard, prune dynamic medium, prune dynamic hard]

agents: [agent0]
agent_types:
  agent0: {}

named_regions:
  # Scenery
  empty: []
  rubble:
    - pattern: {min_fill: 0.3, wall: [-10, -10]}
  orchard:
    - &trees {color: green, tree_lattice: true}
  forest:
    - *trees
    - {color: green, pattern: {min_fill: 0.25, tree: [0, 20]}}
  jungle:
    - *trees
    - {color: green, pattern: {period: 2, min_fill: 0.25, tree: [0, 20]}}
  meadow:
    - {color: green, pattern: {min_fill: 0.25, wall: [0, 20]}}
  savannah:
    - {color: green, pattern: {period: 2, min_fill: 0.2, wall: [0, 20]}}

  # Yellow chaos, which heals itself as long as its spawners stand
  empty spawner:
    - &pen {color: yellow, fences: 1, spawners: 0.04}
  spawner:
    - {<<: *pen, tree_lattice: true}
    - {color: yellow, pattern: {period: 0, min_fill: 0.3}}
  spawner hard:
    - &thicket
      <<: *pen
      spawners: 0.07
      pattern: {period: 0, min_fill: 0.6, temperature: 1, tree: [1, 1]}
      hardened_life: 0.5
      movable_walls: 0.5
      movable_trees: 0.2
  spawner with goals:
    - {color: blue, target: goals, pattern: {min_fill: 0.05, temperature: 0.25}, buffer_zone: 1}
    - <<: *thicket
      pattern: {period: 0, min_fill: 0.3, temperature: 1, tree: [1, 1]}
      movable_walls: 0.7
      movable_trees: 0

  # Build: blue goals, with no green near
  build easy:
    - &easy
      color: blue
      target: goals
      fences: 1
      pattern: {min_fill: 0.1, temperature: 0.2}
      movable_walls: 0.5
  build medium:
    - &medium
      color: blue
      target: goals
      fences: &gappy {choices: [0.5, 1]}
      pattern: {min_fill: 0.15, wall: [1, 20]}
      movable_walls: 0.8
  build hard:
    - &hard {color: blue, target: goals, fences: 0.5, pattern: {min_fill: 0.3, wall: [1, 10]}}

  # Remove: the same patterns, in red on the board
  remove easy:
    - {<<: *easy, color: red, target: board}
  remove medium:
    - &red-medium {<<: *medium, color: red, target: board, hardened_life: 0.3}
  remove hard:
    - &red-hard {<<: *hard, color: red, target: board, hardened_life: 1}
  remove dynamic medium:
    - {<<: *red-medium, pattern: {period: 2, min_fill: 0.15, wall: [1, 20]}}
  remove dynamic hard:
    - {<<: *red-hard, pattern: {period: 2, min_fill: 0.3, wall: [1, 10]}}

  # Append: blue goals that lean on green
  append easy:
    - &sparse-green
      color: green
      fences: 1
      pattern: &garden {min_fill: 0.05, wall: [1, 20], tree: [1, 20]}
      movable_walls: 0.3
      buffer_zone: 1
    - color: blue
      target: goals
      pattern: &apart {min_fill: 0.05, max_fill: 0.2, temperature: 0.2, wall: [1, 20]}
  append medium:
    - &green {color: green, fences: 1, pattern: {<<: *garden, min_fill: 0.1}, movable_walls: 0.3}
    - &blue
      color: blue
      target: goals
      pattern: &simple {<<: *apart, wall: [0, 20]}
      movable_walls: 1
  append hard:
    - &walled-green {<<: *green, movable_walls: 0.1}
    - <<: *blue
      pattern: &intricate {min_fill: 0.15, max_fill: 0.4, wall: [0, 20]}
  append dynamic medium:
    - &blinking-green
      <<: *green
      pattern: {<<: *garden, period: 2, max_fill: 0.15}
    - *blue
  append dynamic hard:
    - &busy-green
      <<: *walled-green
      pattern: {<<: *garden, period: 2, min_fill: 0.1, max_fill: 0.2}
    - {<<: *blue, pattern: {<<: *intricate, temperature: 0.8}}

  # Prune: red that leans on green
  prune easy:
    - *sparse-green
    - {color: red, pattern: *apart}
  prune medium:
    - *green
    - {color: red, pattern: *simple, movable_walls: 1}
  prune hard:
    - *walled-green
    - {color: red, pattern: *intricate, movable_walls: 1, hardened_life: 1}
  prune dynamic medium:
    - *blinking-green
    - color: red
      pattern: {period: 2, min_fill: 0.1, max_fill: 0.3, temperature: 0.4, wall: [0, 20]}
      movable_walls: 1
  prune dynamic hard:
    - *busy-green
    - color: red
      pattern: {<<: *intricate, period: 2, temperature: 0.8}
      movable_walls: 1
      hardened_life: 1

  # Tasks among trees, where a slip spreads
  briar patch:
    - &hedge {color: green, fences: *gappy, tree_lattice: true}
    - &briars {color: red, pattern: {min_fill: 0.15, wall: [1, 20]}, movable_walls: 1}
  briar patch hard:
    - *hedge
    - {<<: *briars, hardened_life: 1}
  berry patch:
    - &bushes {<<: *hedge, color: {choices: [green, yellow]}}
    - &leaves {color: green, pattern: {min_fill: 0.1}}
    - *briars
  berry patch dynamic:
    - *bushes
    - color: green
      pattern: {period: 2, min_fill: 0.05, max_fill: 0.25, wall: [0.5, 10], tree: [0, 20]}
    - {<<: *briars, pattern: {period: 2, min_fill: 0.15, wall: [1, 20]}}
  polyculture:
    - {<<: *hedge, color: yellow}
    - *leaves
    - {<<: *blue, pattern: {min_fill: 0.05, temperature: 0.1, wall: [0, 20]}}

  # Goals round fountains, where any life stays alive
  fountains:
    - &fountains {color: blue, fences: 1, fountains: 0.015}
  walled garden:
    - {<<: *fountains, buffer_zone: 2}
    - color: green
      pattern: {period: 2, wall: [1, 20], tree: [1, 20]}
      hardened_life: {choices: [0, 1]}

  # Yellow goals want yellow life, which has to be bred from what is there
  bonsai:
    - color: green
      fences: 1
      pattern: &gnarled {min_fill: 0.07, temperature: 0.4, wall: [1, 20], tree: [-1, 20]}
    - {color: yellow, pattern: *gnarled}
    - {color: yellow, target: goals, pattern: {min_fill: 0.07, temperature: 0.25}}
