package world

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/everacre/everacre/world/feed"
)

// Message is a kind of message, of Go type T, that a game and its clients send
// each other as JSON. Messages arrive once and in order while a session lasts.
type Message[T any] struct{ name string }

// NewMessage describes a message. Clients know it by its name.
func NewMessage[T any](name string) Message[T] {
	if name == "" || len(name) > maxName {
		panic(fmt.Sprintf("world: a message's name needs 1 to %d bytes", maxName))
	}
	return Message[T]{name}
}

// Name returns the message's name.
func (m Message[T]) Name() string { return m.name }

// Handle makes a hook of a game take this message from players. What they send
// fits T, but is otherwise not to be trusted.
func (m Message[T]) Handle(g *Game, hook func(tx *Tx, from *Entity, message T) error) {
	register(&g.handlers, "handler for the message", m.name, func(tx *Tx, from *Entity, data []byte) error {
		var message T
		if err := json.Unmarshal(data, &message); err != nil {
			return Refusal(fmt.Sprintf("it does not have the right shape: %.200v", err))
		}
		return hook(tx, from, message)
	})
}

// Send sends the message to a player, unless that is offline or nil. It panics if
// the message is over 64 KiB as JSON.
func (m Message[T]) Send(to *Entity, message T) {
	if encoded := m.encode(0, message); to != nil {
		to.w.later(func() { to.tell(encoded) })
	}
}

// Broadcast sends the message to all who see an entity, as an event about it. If
// the entity is hidden when the hook ends, so is the event.
func (m Message[T]) Broadcast(about *Entity, message T) {
	if about.present() {
		w, event := about.w, feed.Event{At: about.spot(), Message: m.encode(about.id, message)}
		w.later(func() { w.broadcast(about, event) })
	}
}

func (m Message[T]) encode(from ID, message T) feed.Message {
	data, err := json.Marshal(message)
	must(err)
	if len(data) > feed.MaxMessage {
		panic(fmt.Sprintf("world: message %q has %d bytes of JSON; the limit is %d", m.name, len(data), feed.MaxMessage))
	}
	return feed.Message{Name: m.name, From: uint64(from), JSON: data}
}

func (e *Entity) tell(m feed.Message) {
	if e.player != nil {
		n := e.notice()
		n.Messages = append(n.Messages, m)
	}
}

// Refusal is an error that is the player's fault. Like any other it undoes the
// hook, but it is not logged, and a message's sender is told it as Failed.
type Refusal string

// Error returns the text for the player.
func (r Refusal) Error() string { return string(r) }

// Failure says why a player's message had no effect.
type Failure struct {
	Message string `json:"message"` // its name
	Text    string `json:"text"`
}

// Failed is sent to a player whose message was refused or made its hook fail.
var Failed = NewMessage[Failure]("error")

// Relocation says why the server moved a player.
type Relocation struct {
	Reason string `json:"reason"` // "withdrawn": its map is no longer published
	From   string `json:"from"`   // the map that it was on
}

// Moved is sent to a player whom the server has had to move, or at its next login.
var Moved = NewMessage[Relocation]("everacre.moved")

type delivery struct {
	from    *Entity
	message feed.Message
}

// Deliver queues a player's message for the next tick.
func (w *World) Deliver(from ID, m feed.Message) {
	if e := w.online(from); e != nil && !e.player.awaited {
		w.players.inbox = append(w.players.inbox, delivery{e, m})
	}
}

func (w *World) deliver() {
	for _, d := range w.players.inbox {
		if d.from.present() && !d.from.player.crossed {
			d.from.player.handled++
			w.handle(d.from, d.message)
		}
	}
	w.players.inbox = emptied(w.players.inbox)
}

func (w *World) handle(from *Entity, m feed.Message) {
	refusal := Refusal("this game has no such message")
	if handler := w.game.handlers[m.Name]; handler != nil {
		err := w.hookOf("message ", m.Name, func(tx *Tx) error { return handler(tx, from, m.JSON) })
		if err == nil {
			return
		}
		refusal = "the server could not handle it"
		errors.As(err, &refusal)
	}
	from.tell(Failed.encode(0, Failure{fmt.Sprintf("%.64s", m.Name), fmt.Sprintf("%.1000s", string(refusal))}))
}
