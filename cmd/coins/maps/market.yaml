name: The Market
legend:
  ".": {color: "#7fa65a"}
  "#": {color: "#5b5348", solid: true}
  "@": {color: "#c9b98a", entity: start}
  "o": {color: "#7fa65a", entity: coin}
rows: |
  ########################
  #o.......o.#..........o#
  #..........#...........#
  #...@..o...#...........#
  #..........#...o.......#
  #.o..o.................#
  #..........#...........#
  #o.......o.#..........o#
  ########################
entities:
  - {id: ruby, type: gem, name: Ruby, x: 2, y: 2, props: {_carats: 3}}
  - {id: opal, type: gem, name: Opal, x: 20, y: 6, props: {_carats: 8}}
  - {id: rook, type: npc, name: Rook, x: 19, y: 2}
