package world

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"slices"
)

// postKind is the kind of the entity that holds a post until it is delivered.
const postKind = "everacre.post"

// maxPosts bounds the posts that wait.
const maxPosts = 1_000_000

// errNoRecipient is why a post comes back when there is nobody to take it.
const errNoRecipient = Refusal("there is no such recipient")

// Post is a kind of durable message from one entity to another, of Go type T. Its
// handler runs exactly once, in a later tick, whether or not either is online.
//
// A sender's posts arrive in order. One whose handler fails or is missing waits,
// and holds back only the later ones of its name to its recipient. Only while either
// end changes shards may a post pass another. An entity that is not saved, and has left
// the shard that made it, gets only the posts that are sent in its new one.
type Post[T any] struct{ component string }

// NewPost describes a post. Its name, of up to 48 bytes, is how it is saved.
func NewPost[T any](name string) Post[T] { return Post[T]{appointmentName(postPrefix, name)} }

// Name returns the post's name.
func (p Post[T]) Name() string { return p.component[len(postPrefix):] }

// Handle makes a hook of a game take this post. If the hook fails, it is tried
// again later. A Refusal undoes it too, but returns the post.
func (p Post[T]) Handle(g *Game, hook func(tx *Tx, to *Entity, from ID, value T) error) {
	register(&g.appointments, "handler for", p.component, func(tx *Tx, to *Entity, a appointment) error {
		value, err := valueOf[T](a)
		if err != nil {
			return err
		}
		return hook(tx, to, a.From, value)
	})
}

// HandleReturn makes a hook of a game take back a post that was refused, or whose
// recipient does not exist. Without one, or if the sender is gone too, such a post ends.
func (p Post[T]) HandleReturn(g *Game, hook func(tx *Tx, sender *Entity, value T, reason string) error) {
	register(&g.returns, "handler for the return of", p.component, func(tx *Tx, sender *Entity, a appointment) error {
		value, err := valueOf[T](a)
		if err != nil {
			return err
		}
		return hook(tx, sender, value, a.Returned)
	})
}

// Send posts a value to the entity with an id. It panics if the game has no handler
// for it, the value is over 60 KiB as JSON, or 1,000,000 posts are waiting already.
func (p Post[T]) Send(from *Entity, to ID, value T) {
	p.send(from, appointment{To: to}, value)
}

// SendToRealm is Send to the entity that Tx.Realm gives in the main shard.
func (p Post[T]) SendToRealm(from *Entity, value T) { p.send(from, appointment{Realm: true}, value) }

func (p Post[T]) send(from *Entity, a appointment, value T) {
	w := from.w
	if w.agenda.postsWaiting >= maxPosts {
		panic(fmt.Errorf("%d posts are waiting already", maxPosts))
	}
	a.From, a.Value = from.id, w.valueFor(p.component, value)
	w.current().post(p.component, a)
}

// SendToName is Send to the character with a name.
func (p Post[T]) SendToName(from *Entity, name string, value T) {
	p.Send(from, from.w.idOfName(name), value)
}

func (tx *Tx) post(component string, a appointment) {
	envelope, err := tx.bear(&Entity{kind: postKind}, nil, Point{}.Vec())
	must(err)
	a.Due = tx.w.dueAfter(0)
	envelope.setAppointment(component, a)
}

// deliverPost takes a post out of its envelope and runs its handler in one hook, so
// that both are saved or neither.
func (w *World) deliverPost(component string, envelope *Entity) error {
	if w.forwardPost(component, envelope) {
		return nil
	}
	err := w.hookOf("", component, func(tx *Tx) error {
		a := envelope.takePost(component)
		hook := w.game.appointments[component]
		if a.Returned != "" {
			hook = w.game.returns[component]
		}
		to := w.entity(a.To)
		if a.Realm && tx.Shard() == MainShard {
			to = tx.Realm()
		}
		if to == nil || to.kind == postKind || hook == nil {
			return errNoRecipient
		}
		return hook(tx, to, a)
	})
	refusal, refused := errors.AsType[Refusal](err)
	if !refused {
		return err
	}
	return w.hookOf("", component, func(tx *Tx) error {
		if a := envelope.takePost(component); a.Returned == "" {
			reason := cmp.Or(fmt.Sprintf("%.500s", string(refusal)), "it was refused")
			tx.post(component, appointment{From: a.To, To: a.From, Returned: reason, Value: a.Value})
		}
		return nil
	})
}

// forwardPost sends an envelope on if its recipient may be in another shard, and reports
// whether it did.
func (w *World) forwardPost(component string, envelope *Entity) bool {
	if !w.isSharded() || envelope.kind != postKind {
		return false
	}
	a, _ := readAppointment(jsonOf(envelope.components, component))
	l := Letter{For: a.To}
	if a.Realm && w.border.shard != MainShard {
		l.To = MainShard
	} else if a.To == 0 || a.Lost || w.Holds(a.To) {
		return false
	}
	must(w.Run(func(*Tx) error { w.dispatch(l, envelope); return nil }))
	return true
}

func (e *Entity) takePost(component string) appointment {
	a, _ := e.appointment(component)
	must(e.setComponent(component, nil))
	if e.kind == postKind { // an admin may have put the component on any entity
		e.Remove()
	}
	return a
}

// lane names the posts of one name to one entity, which never pass each other.
type lane struct {
	queue *queue
	to    ID
}

func findSlot(slots []slot, id ID) (int, bool) {
	return slices.BinarySearchFunc(slots, id, func(s slot, id ID) int { return cmp.Compare(s.id, id) })
}

func (ag *agenda) joinLane(l lane, s slot) {
	waiting := ag.lanes[l]
	i, _ := findSlot(waiting, s.id)
	if i == 0 {
		if len(waiting) > 0 {
			l.queue.remove(waiting[0].id)
		}
		heap.Push(l.queue, s)
	}
	ag.lanes[l] = slices.Insert(waiting, i, s)
	ag.postsWaiting++
}

func (ag *agenda) leaveLane(l lane, id ID) {
	waiting := ag.lanes[l]
	l.queue.remove(id)
	switch i, _ := findSlot(waiting, id); {
	case len(waiting) == 1:
		delete(ag.lanes, l)
	case i == 0:
		ag.lanes[l] = waiting[1:]
		heap.Push(l.queue, waiting[1])
	default:
		ag.lanes[l] = slices.Delete(waiting, i, i+1)
	}
	ag.postsWaiting--
}
