package move

// Facing is a rotation: a quaternion's x, y, z and w, each scaled by 127. The
// zero Facing means "the way that it moves, or last moved".
type Facing [4]int8
