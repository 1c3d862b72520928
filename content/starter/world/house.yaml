# Each player gets a copy of this room to furnish. See rules/house.ts.
name: Your house
background: "#1d1820"
tilesets:
  indoors: tilesets/indoors.tsx
  things: tilesets/things.tsx
legend:
  ".": {tileset: indoors, tile: 0}
  ",": {tileset: indoors, tile: 1}
  ":": {tileset: indoors, tile: 2}
  "@": {tileset: indoors, tile: 3, entity: start}
  "m": {tileset: indoors, tile: 75}   # the doormat
  "^": {tileset: indoors, tile: 16, solid: true}   # the back wall, from the top down
  "=": {tileset: indoors, tile: 32, solid: true}
  "W": {tileset: indoors, tile: 34, solid: true}
  "P": {tileset: indoors, tile: 35, solid: true}
  "_": {tileset: indoors, tile: 48, solid: true}
  "w": {tileset: indoors, tile: 50, solid: true}
  "p": {tileset: indoors, tile: 51, solid: true}
  "[": {tileset: indoors, tile: 68, solid: true}   # the other walls
  "]": {tileset: indoors, tile: 69, solid: true}
  "-": {tileset: indoors, tile: 70, solid: true}
  "1": {tileset: indoors, tile: 71, solid: true}
  "2": {tileset: indoors, tile: 72, solid: true}
  "3": {tileset: indoors, tile: 73, solid: true}
  "4": {tileset: indoors, tile: 74, solid: true}
  "b": {tileset: things, tile: plant}
layers:
  - name: Ground
    rows: |
      1^^^^^^^^^2
      [=W==P==W=]
      [_w__p__w_]
      [.,:.,.:,.]
      [:.,:.:,.,]
      [,:.,:.,:.]
      [.,:.,:.,:]
      [:.,:@.,:.]
      [,:.,:,:.,]
      3----m----4
  - name: Fringe
    rows: ["", "", "", " b"]
entities:
  - {type: warp, x: 5, y: 9, props: {dest_map: village, dest_x: 39, dest_y: 20}}
