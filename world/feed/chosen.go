package feed

// Chosen is the part of a Tick that only chosen players get. It names them by id.
type Chosen struct {
	Hidden     []Hidden
	Shared     []Shared
	Multicasts []Multicast
	Regrouped  []uint64 // players who joined or left groups
}

// Hidden is what happened to an entity that is or was hidden. Its spots are nowhere
// while it is not, and Tick.Changes tells of it then.
type Hidden struct {
	Change
	Viewers []uint64 // who may see it
	Former  []uint64 // who might until this tick
}

// Sighting is where a hidden entity is.
type Sighting struct {
	ID   uint64
	Spot Spot
}

// Shared changes an entity that some players get as members of a group.
type Shared struct {
	To     []uint64
	Change Owned
}

// Multicast is a message to some players, wherever they are.
type Multicast struct {
	To []uint64
	Message
}
