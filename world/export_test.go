package world

// Unpacked counts the entities that do not rest.
func (w *World) Unpacked() int { return len(w.directory.unpacked) }
