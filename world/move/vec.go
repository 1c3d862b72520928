package move

// Unit is the number of position steps in a tile.
const Unit = 256

// Vec is a position in 1/Unit of a tile, or a velocity in those steps for each
// tick. Y grows downward and Z is height.
type Vec struct{ X, Y, Z int32 }
