# The cave is dug afresh by rules/cave.ts. This gives it only its tiles and its layer.
name: Slime cave
background: "#241d30"
tilesets:
  cave: tilesets/cave.tsx
legend:
  ".": floor
  "#": rock
rows: |
  ###
  #.#
  ###
