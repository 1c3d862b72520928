package identity

// A Sketch samples a map's tiles, so that two maps share about as much of their
// Sketches as of their tiles. Each bin holds a piece of the least hash that fell
// into it, or 0.
type Sketch [32]uint16

// A sketcher holds each bin's least hash.
type sketcher [len(Sketch{})]uint64

func (s *sketcher) add(hash uint64) {
	if least := &s[hash%uint64(len(s))]; *least == 0 || hash < *least {
		*least = hash
	}
}

func (s *sketcher) sketch() (sketch Sketch) {
	for i, least := range s {
		sketch[i] = uint16(least >> 8)
	}
	return sketch
}

// resembles reports whether three quarters of two maps are the same. It takes
// half the bins to tell.
func (a *Sketch) resembles(b *Sketch) bool {
	var used, same int
	for i := range a {
		if a[i] != 0 || b[i] != 0 {
			used++
		}
		if a[i] != 0 && a[i] == b[i] {
			same++
		}
	}
	return 2*used >= len(a) && 4*same >= 3*used
}

// mostComparisons bounds the search for maps that were renamed and edited at once.
const mostComparisons = 1_000_000

// pairSimilar joins a served map whose file is gone with a new one, if each
// resembles the other and no third.
func (m *matching) pairSimilar() map[string]string {
	type candidate struct {
		name string
		Identity
	}
	var gone, fresh []candidate
	for name := range m.looseStored {
		if _, there := m.found[name]; !there && !m.stored[name].Withdrawn {
			gone = append(gone, candidate{name, m.stored[name].Identity})
		}
	}
	for name := range m.looseFound {
		if _, known := m.stored[name]; !known {
			fresh = append(fresh, candidate{name, m.found[name]})
		}
	}
	if int64(len(gone))*int64(len(fresh)) > mostComparisons {
		return nil
	}
	moves, rivals := map[string]string{}, map[string]int{}
	for _, from := range gone {
		for i := range fresh {
			if to := &fresh[i]; from.Sketch.resembles(&to.Sketch) && !differentKeys(from.Identity, to.Identity) {
				moves[from.name] = to.name
				rivals[from.name]++
				rivals[to.name]++
			}
		}
	}
	for from, to := range moves {
		if rivals[from] > 1 || rivals[to] > 1 {
			delete(moves, from)
		}
	}
	return moves
}
