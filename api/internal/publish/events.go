package publish

import (
	"encoding/json"
	"sync"
)

// eventBacklog is how many events a subscriber may fall behind. It is enough
// for a checkout that changes a thousand maps at once.
const eventBacklog = 1024

// Event is an announcement. Its Data is one line of JSON.
type Event struct {
	Name string
	Data []byte
}

type revisionEvent struct {
	Map       string `json:"map"`
	Revision  uint64 `json:"revision"`
	Withdrawn bool   `json:"withdrawn,omitempty"`
}

type problemsEvent struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

type broadcaster struct {
	mu          sync.Mutex
	subscribers map[chan *Event]bool
}

// Subscribe delivers events until stop is called. The channel is closed if its
// reader falls too far behind.
func (p *Publisher) Subscribe() (events <-chan *Event, stop func()) {
	b, queue := &p.events, make(chan *Event, eventBacklog)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subscribers == nil {
		b.subscribers = map[chan *Event]bool{}
	}
	b.subscribers[queue] = true
	return queue, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.subscribers, queue)
	}
}

func (b *broadcaster) send(name string, v any) {
	data, _ := json.Marshal(v) // strings and integers always encode
	event := &Event{name, data}
	b.mu.Lock()
	defer b.mu.Unlock()
	for queue := range b.subscribers {
		select {
		case queue <- event:
		default:
			delete(b.subscribers, queue)
			close(queue)
		}
	}
}
