package world

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/everacre/everacre/world/move"
)

// maxLabel bounds the bytes of an entity's name or kind.
const maxLabel = 1024

// ErrNameTaken reports that another character has a name.
var ErrNameTaken = errors.New("another character has that name")

// Spawn describes an entity to make. Its Kind and Name never change, and all who
// see it get them.
type Spawn struct {
	Kind, Name string
	At         Place

	// Transient entities are never saved.
	Transient bool
}

// Spawn makes an entity, and runs its kind's OnSpawn. If that fails, all that it
// did is undone, even if the caller goes on.
func (tx *Tx) Spawn(s Spawn) (*Entity, error) {
	if s.Kind == PlayerKind || len(s.Kind) > maxLabel || len(s.Name) > maxLabel {
		return nil, fmt.Errorf("an entity's kind and name have at most %d bytes, and the kind %q is for characters", maxLabel, PlayerKind)
	}
	if s.Kind == realmKind || s.Kind == postKind || s.Kind == instanceKind {
		return nil, fmt.Errorf("the kind %q is the server's own", s.Kind)
	}
	a, err := tx.w.destination(s.At)
	if err != nil {
		return nil, err
	}
	return tx.bear(&Entity{kind: s.Kind, name: s.Name, transient: s.Transient}, a, s.At.Vec())
}

// Listen makes an unseen, transient entity at a place, with a behaviour of its
// own that never sleeps. Remove it to stop listening.
func (tx *Tx) Listen(at Place, b Behavior) (*Entity, error) {
	a, err := tx.w.destination(at)
	if err != nil {
		return nil, err
	}
	a.mustBeHere()
	return tx.bear(&Entity{kind: "listener", behavior: &b, transient: true, listener: true}, a, at.Vec())
}

// CreateCharacter makes an offline character for an account, at the world's
// start. Without a name, it is called "Guest" and a number. A name is held to
// the same rules as one that a player chooses.
func (tx *Tx) CreateCharacter(account, name string) (*Entity, error) {
	return tx.CreateCharacterWith(account, name, nil)
}

func (tx *Tx) createCharacter(account, name string) (*Entity, error) {
	if account == "" {
		return nil, errors.New("a character needs an account")
	}
	if tx.Shard() != MainShard {
		return nil, fmt.Errorf("the list of names cannot be changed here: %w, %q", ErrElsewhere, MainShard)
	}
	if name != "" {
		var err error
		if name, err = tx.w.options.CleanName(name); err != nil {
			return nil, err
		}
	}
	for n := tx.w.directory.nextID; name == ""; n++ {
		if guest := fmt.Sprint("Guest ", n); tx.w.idOfName(guest) == 0 {
			name = guest
		}
	}
	if tx.w.idOfName(name) != 0 {
		return nil, ErrNameTaken
	}
	a := tx.w.atlas.start()
	if a == nil {
		return nil, fmt.Errorf("%w: none is published yet", ErrNoMap)
	}
	return tx.bear(&Entity{kind: PlayerKind, name: name, account: account}, a, a.start())
}

func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	if name == "" || utf8.RuneCountInString(name) > 64 || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", errors.New("a name needs 1 to 64 characters of UTF-8, and no control character")
	}
	return name, nil
}

// bear brings a new entity into the world.
func (tx *Tx) bear(e *Entity, a *area, at move.Vec) (*Entity, error) {
	w := tx.w
	e.w, e.id = w, w.takeID()
	if e.behavior == nil {
		e.behavior = w.game.behaviors[e.kind]
	}
	err := tx.attempt(func() error {
		e.journal()
		e.exists, e.body = true, move.Body{Size: move.DefaultSize, Speed: defaultSpeed}
		e.place(a, at)
		if e.behavior == nil || e.behavior.OnSpawn == nil {
			return nil
		}
		return e.behavior.OnSpawn(tx, e)
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}
