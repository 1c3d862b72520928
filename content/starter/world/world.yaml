# Save any file in this folder, and the running game changes.
script: main.ts          # the rules, which the server runs
tables: [data/*.csv]     # prices, crops, slimes and goals
client: client/main.ts   # the bag, the shop and the taps, which the browser runs

start: village
spawn:
  types: [npc, shopkeeper, sign]   # the maps' objects that come alive

# These maps run on cores of their own. The game plays the same without this line.
shards: {cave: [cave], houses: [house]}

# An entity shows the look that is named like its kind.
looks:
  items: art/items.tsx             # each of its tiles is a look, named by its class
  things: tilesets/things.tsx
  shopkeeper: person
  slime: &slime
    image: art/slime.png
    tile_width: 16
    tile_height: 16
    animations:
      idle: {frames: [0, 1], ms: 400}
      walk: [1, 2, 3, 0]
      hurt: {frames: [4], ms: 200, once: true}
  blue_slime: {<<: *slime, image: art/blue_slime.png}
  king_slime: {<<: *slime, image: art/king_slime.png, scale: 2}
