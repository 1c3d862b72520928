package world

import (
	"math/bits"
	"slices"
)

// idTable maps ids to bytes. Neighbouring ids share a page, so it takes a third of
// a Go map's memory, and loading in the order of ids misses no cache.
type idTable map[ID]*idPage

const idsInPage = 64

type idPage struct {
	has    uint64   // a bit for each id
	values []string // of those that it has, in order
}

// slot returns where an id's value is in its page, or would be.
func (p *idPage) slot(id ID) (i int, bit uint64) {
	bit = 1 << (id % idsInPage)
	return bits.OnesCount64(p.has & (bit - 1)), bit
}

func (t idTable) get(id ID) (value string, ok bool) {
	if p := t[id/idsInPage]; p != nil {
		if i, bit := p.slot(id); p.has&bit != 0 {
			return p.values[i], true
		}
	}
	return "", false
}

func (t idTable) set(id ID, value string) {
	p := t[id/idsInPage]
	if p == nil {
		p = &idPage{}
		if before := t[id/idsInPage-1]; before != nil { // pages are about as full as their neighbours
			p.values = make([]string, 0, len(before.values))
		}
		t[id/idsInPage] = p
	}
	if i, bit := p.slot(id); p.has&bit != 0 {
		p.values[i] = value
	} else {
		p.has, p.values = p.has|bit, slices.Insert(p.values, i, value)
	}
}

func (t idTable) remove(id ID) {
	if _, ok := t.get(id); !ok {
		return
	}
	p := t[id/idsInPage]
	i, bit := p.slot(id)
	if p.has, p.values = p.has&^bit, slices.Delete(p.values, i, i+1); p.has == 0 {
		delete(t, id/idsInPage)
	}
}

// all yields the ids and their values in no order. The table must not change meanwhile.
func (t idTable) all(yield func(ID, string) bool) {
	for number, p := range t {
		for i, left := 0, p.has; left != 0; i, left = i+1, left&(left-1) {
			if !yield(number*idsInPage+ID(bits.TrailingZeros64(left)), p.values[i]) {
				return
			}
		}
	}
}
