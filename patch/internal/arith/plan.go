package arith

import "encoding/binary"

const (
	letterCost = 6  // bits, about
	maxTries   = 48 // earlier places looked at for each copy
	maxSkip    = 12 // bytes of the old text that a small edit may replace
	keyBytes   = 4
)

// planner chooses a writer's steps. Readers do not depend on how it chooses.
type planner struct {
	all     []byte         // the window as it will end
	newest  [1 << 13]int32 // by key: the latest place, plus one
	earlier []int32        // by place: the one before with the same key, plus one
}

func newPlanner(all []byte) *planner {
	return &planner{all: all, earlier: make([]int32, 0, len(all))}
}

func (p *planner) key(at int) uint32 {
	return binary.LittleEndian.Uint32(p.all[at:]) * 0x9e3779b1 >> 19
}

func (p *planner) next(w *window) step {
	at := len(w.bytes)
	if at == len(p.all) {
		return step{kind: stepEnd}
	}
	best, gain := p.bestCopy(w, at)
	if best.length < hashDigits/2 && p.hashAt(at) {
		return step{kind: stepHash}
	}
	if gain <= 0 {
		return step{kind: stepLetter}
	}
	if _, later := p.bestCopy(w, at+1); later > gain {
		return step{kind: stepLetter}
	}
	return best
}

func (p *planner) hashAt(at int) bool {
	if at+hashDigits > len(p.all) {
		return false
	}
	for _, b := range p.all[at : at+hashDigits] {
		if hexValue(b) < 0 {
			return false
		}
	}
	return true
}

// bestCopy returns the copy that saves most bits over letters, and how many.
func (p *planner) bestCopy(w *window, at int) (best step, gain int) {
	try := func(from int) {
		if from >= at {
			return
		}
		end, cost := len(p.all), numberCost(at-from)
		if w.inOld(from) {
			end, cost = w.oldEnd, numberCost(2*max(from-w.follow, w.follow-from))
		}
		n := 0
		for at+n < len(p.all) && from+n < end && p.all[from+n] == p.all[at+n] {
			n++
		}
		if g := n*letterCost - cost - numberCost(n) - 4; g > gain {
			best, gain = step{stepCopy, from, n}, g
		}
	}
	for from := w.follow; from < min(w.follow+maxSkip, w.oldEnd); from++ {
		try(from)
	}
	if at+keyBytes > len(p.all) {
		return best, gain
	}
	for i := len(p.earlier); i < at; i++ {
		key := p.key(i)
		p.earlier = append(p.earlier, p.newest[key])
		p.newest[key] = int32(i + 1)
	}
	for from, n := p.newest[p.key(at)], 0; from > 0 && n < maxTries; from, n = p.earlier[from-1], n+1 {
		try(int(from - 1))
	}
	return best, gain
}
