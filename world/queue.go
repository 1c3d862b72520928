package world

import (
	"cmp"
	"container/heap"
)

// queue is a heap of the entities that have one timer or post, earliest first.
type queue struct {
	component string
	isPost    bool
	slots     []slot
	places    map[ID]int32 // in slots
}

type slot struct {
	due    int64
	id     ID
	waited int64 // since its last failure. A restart forgets that, and tries at once.
}

func (s slot) compare(other slot) int {
	return cmp.Or(cmp.Compare(s.due, other.due), cmp.Compare(s.id, other.id))
}

func (q *queue) isDue(now int64) bool { return len(q.slots) > 0 && q.slots[0].due <= now }

func (q *queue) remove(id ID) {
	if i, has := q.places[id]; has {
		heap.Remove(q, int(i))
	}
}

func (q *queue) putOffFirst(now int64) {
	s := &q.slots[0]
	s.waited = min(max(2*s.waited, firstRetry), lastRetry)
	s.due = now + s.waited
	heap.Fix(q, 0)
}

func (q *queue) Len() int           { return len(q.slots) }
func (q *queue) Less(i, j int) bool { return q.slots[i].compare(q.slots[j]) < 0 }

func (q *queue) Swap(i, j int) {
	q.slots[i], q.slots[j] = q.slots[j], q.slots[i]
	q.places[q.slots[i].id], q.places[q.slots[j].id] = int32(i), int32(j)
}

func (q *queue) Push(item any) {
	s := item.(slot)
	q.places[s.id] = int32(len(q.slots))
	q.slots = append(q.slots, s)
}

// Pop returns nothing, since nobody wants the slot.
func (q *queue) Pop() any {
	last := len(q.slots) - 1
	delete(q.places, q.slots[last].id)
	q.slots = q.slots[:last]
	return nil
}
