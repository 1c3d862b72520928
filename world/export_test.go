package world

// Unpacked counts the entities that do not rest.
func (w *World) Unpacked() int { return len(w.directory.unpacked) }

// UnpackedRooms counts the instances' areas that are not packed.
func (w *World) UnpackedRooms() int { return len(w.atlas.instances) }
