script: main.ts
start: town
shards: {east: [east], west: [west]}
