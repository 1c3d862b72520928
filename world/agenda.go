package world

import (
	"bytes"
	"cmp"
	"container/heap"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A timer, or a post on its way, is a component whose name is one of these and
// then its own. So it is undone and saved like any other.
const (
	timerPrefix = "everacre.timer."
	postPrefix  = "everacre.post."
)

const (
	// maxAppointmentName and maxValue leave room in a component for the rest.
	maxAppointmentName = 48
	maxValue           = 60 << 10

	// maxMillis keeps times exact in JavaScript, and their sums from overflowing.
	maxMillis = 1 << 53

	// A tick spends at most firingBudget on timers, and as much on posts. One costs
	// 1, and more if it is large, wakes other entities or fails.
	firingBudget = 1000
	bytesPerCost = 256
	failureCost  = 10
	roomCost     = 50 // for each map of an instance that it unpacks or makes

	// Once unsavedBudget is spent with no checkpoint, as on a slow disk, a tick spends
	// only slowBudget. Otherwise gathering the next checkpoint would be a long tick.
	unsavedBudget = 10_000
	slowBudget    = 100

	// A handler that failed is tried again after a wait, which doubles between these.
	firstRetry, lastRetry = 1000, 60_000
)

// appointment is the JSON of a timer's or a post's component. Times are
// milliseconds of Tx.Now.
type appointment struct {
	Due   int64 `json:"due"`
	Every int64 `json:"every,omitempty"`

	From     ID     `json:"from,omitempty"`
	To       ID     `json:"to,omitempty"`
	Returned string `json:"returned,omitempty"` // why a post is on its way back
	Realm    bool   `json:"realm,omitempty"`    // it is for the realm's entity, and not To
	Lost     bool   `json:"lost,omitempty"`     // no shard has its recipient

	Value json.RawMessage `json:"value,omitempty"`
}

func isAppointment(component string) bool {
	return strings.HasPrefix(component, timerPrefix) || strings.HasPrefix(component, postPrefix)
}

func appointmentName(prefix, name string) string {
	if name == "" || len(name) > maxAppointmentName {
		panic(fmt.Errorf("a timer or post cannot be named %.70q: use 1 to %d bytes", name, maxAppointmentName))
	}
	return prefix + name
}

// readAppointment returns the zero value with an error. That is due at once, so the
// error reaches the log.
func readAppointment(data []byte) (a appointment, err error) {
	if err := json.Unmarshal(data, &a); err != nil {
		return appointment{}, err
	}
	if a.Due <= 0 || a.Due > maxMillis || a.Every < 0 || a.Every > maxMillis {
		return appointment{}, errors.New(`it needs "due" in Unix milliseconds, and any "every" in milliseconds, both from 1 to 2^53`)
	}
	return a, nil
}

func (e *Entity) appointment(component string) (a appointment, ok bool) {
	i, ok := e.find(component)
	if !ok {
		return a, false
	}
	a, err := readAppointment(e.components[i].JSON)
	if err != nil {
		panic(fmt.Errorf("component %q of entity %d: %w", component, e.id, err))
	}
	return a, true
}

func (e *Entity) setAppointment(component string, a appointment) {
	data, err := json.Marshal(a)
	must(err)
	must(e.setComponent(component, data))
}

// valueFor encodes the value of a new timer or post.
func (w *World) valueFor(component string, value any) json.RawMessage {
	if w.game.appointments[component] == nil {
		panic(fmt.Errorf("%q has no handler; call its Handle with the game", component))
	}
	data, err := json.Marshal(value)
	must(err)
	if len(data) > maxValue {
		panic(fmt.Errorf("the value of %q has %d bytes of JSON; the limit is %d", component, len(data), maxValue))
	}
	return data
}

func valueOf[T any](a appointment) (value T, err error) {
	if a.Value != nil {
		if err = json.Unmarshal(a.Value, &value); err != nil {
			err = fmt.Errorf("the saved value does not fit its type; add a migration: %w", err)
		}
	}
	return value, err
}

// appointmentHook is a game's handler for a timer or a post.
type appointmentHook func(tx *Tx, e *Entity, a appointment) error

// agenda is the index of timers and posts. It follows the entities' components,
// and knows nothing of the game: what has no handler waits in a queue that no
// tick reads.
type agenda struct {
	queues        map[string]*queue // by component
	timers, posts pacedQueues
	ready         []*queue // scratch

	// Of each lane, only the first post is in a queue.
	lanes        map[lane][]slot // by rising id
	postsWaiting int
}

// pacedQueues share a budget.
type pacedQueues struct {
	list    []*queue
	unsaved int // spent since the last Changes
}

func (ag *agenda) noteCheckpoint() { ag.timers.unsaved, ag.posts.unsaved = 0, 0 }

func (ag *agenda) queueOf(component string) *queue {
	q := ag.queues[component]
	if q == nil {
		if ag.queues == nil {
			ag.queues, ag.lanes = map[string]*queue{}, map[lane][]slot{}
		}
		q = &queue{component: component, isPost: strings.HasPrefix(component, postPrefix), places: map[ID]int32{}}
		ag.queues[component] = q
		if q.isPost {
			ag.posts.list = append(ag.posts.list, q)
		} else {
			ag.timers.list = append(ag.timers.list, q)
		}
	}
	return q
}

// follow takes a change of an entity's components. One that does not exist has none.
func (ag *agenda) follow(id ID, before, after []RawComponent) {
	if sameComponents(before, after) {
		return
	}
	lacks := func(list []RawComponent, c RawComponent) bool {
		i, has := findComponent(list, c.Name)
		return !has || !bytes.Equal(list[i].JSON, c.JSON)
	}
	for _, c := range before {
		if isAppointment(c.Name) && lacks(after, c) {
			ag.drop(id, c)
		}
	}
	for _, c := range after {
		if isAppointment(c.Name) && lacks(before, c) {
			ag.add(id, c)
		}
	}
}

func (s *state) liveComponents() []RawComponent {
	if !s.exists {
		return nil
	}
	return s.components
}

func (ag *agenda) add(id ID, c RawComponent) {
	a, _ := readAppointment(c.JSON)
	if q := ag.queueOf(c.Name); q.isPost {
		ag.joinLane(lane{q, a.To}, slot{due: a.Due, id: id})
	} else {
		heap.Push(q, slot{due: a.Due, id: id})
	}
}

func (ag *agenda) drop(id ID, c RawComponent) {
	if q := ag.queueOf(c.Name); q.isPost {
		a, _ := readAppointment(c.JSON)
		ag.leaveLane(lane{q, a.To}, id)
	} else {
		q.remove(id)
	}
}

// fireDue runs this tick's share of the timers, and of the posts.
func (w *World) fireDue() {
	w.fireFrom(&w.agenda.timers, w.fireTimer)
	w.fireFrom(&w.agenda.posts, w.deliverPost)
}

// fireFrom fires what is due in some queues, earliest first.
func (w *World) fireFrom(queues *pacedQueues, fire func(component string, e *Entity) error) {
	now, ready := w.now(), w.agenda.ready[:0]
	for _, q := range queues.list {
		if q.isDue(now) && w.game.appointments[q.component] != nil {
			ready = append(ready, q)
		}
	}
	w.agenda.ready = ready
	budget := firingBudget
	if queues.unsaved >= unsavedBudget {
		budget = slowBudget
	}
	for budget > 0 {
		ready = keep(ready, func(q *queue) bool { return q.isDue(now) })
		if len(ready) == 0 {
			return
		}
		q := slices.MinFunc(ready, func(a, b *queue) int {
			return cmp.Or(a.slots[0].compare(b.slots[0]), strings.Compare(a.component, b.component))
		})
		unpacked, rooms := len(w.dormitory.watched), len(w.atlas.instances)
		e := w.entity(q.slots[0].id)
		i, _ := e.find(q.component)
		cost := len(e.components[i].JSON) / bytesPerCost
		if fire(q.component, e) != nil {
			q.putOffFirst(now)
			cost += failureCost
		}
		cost += max(len(w.dormitory.watched)-unpacked, 1) + roomCost*max(len(w.atlas.instances)-rooms, 0)
		budget -= cost
		queues.unsaved += cost
	}
}

// warnOfUnhandled names what was saved by a build that had other handlers.
func (w *World) warnOfUnhandled() {
	for _, q := range slices.Concat(w.agenda.timers.list, w.agenda.posts.list) {
		if q.Len() > 0 && w.game.appointments[q.component] == nil {
			w.options.Log.Warn("timers or posts wait for a handler that this game lacks", "component", q.component, "entities", q.Len())
		}
	}
}
