legend:
  ".": floor
  "#": wall
rows: |
  #######
  #..#..#
  #.....#
  #######
