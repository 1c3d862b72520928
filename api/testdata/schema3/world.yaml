start: yard
shards:
  deep: [cave]
