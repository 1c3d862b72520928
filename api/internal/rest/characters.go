package rest

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/names"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// maxCharacters is for one account in one realm.
const maxCharacters = 64

type character struct {
	ID      world.ID `json:"id"`
	Name    string   `json:"name"`
	Account string   `json:"account"`
	Map     string   `json:"map"`
	X       float64  `json:"x"`
	Y       float64  `json:"y"`
}

func describeCharacter(e *world.Entity) character {
	at := e.Place()
	return character{e.ID(), e.Name(), e.Account(), at.Map, at.X, at.Y}
}

func describeCharacters(found []world.Presence) []character {
	list := make([]character, len(found))
	for i, p := range found {
		list[i] = character{p.ID, p.Name, p.Account, p.Place.Map, p.Place.X, p.Place.Y}
	}
	return list
}

func (r *realmRoutes) characters(c echo.Context, account gateway.Holder) error {
	found, err := r.Realm.Characters(account.ID)
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, map[string]any{"characters": describeCharacters(found)})
}

func (r *realmRoutes) createCharacter(c echo.Context, account gateway.Holder) (err error) {
	var in struct {
		Name    string   `json:"name"`
		Options body.Raw `json:"options,omitempty"`
	}
	if err := decodeUpTo(c, maxLoginBody, &in); err != nil {
		return err
	}
	if in.Name != "" { // else the world picks one
		if in.Name, err = names.Clean(in.Name); err != nil {
			return body.Problemf(http.StatusBadRequest, "bad_name", "%v", err)
		}
	}
	created, err := createOnce(r, c, r.Realm.Target, "character "+account.ID, in, func(tx *world.Tx) (*world.Entity, error) {
		// The account may have been deleted, and its characters erased, since the
		// pass was checked.
		if err := r.Member.Admits(account); err != nil {
			return nil, err
		}
		if len(tx.LocateAccount(account.ID)) >= maxCharacters {
			return nil, body.Problemf(http.StatusConflict, "too_many_characters", "an account may have %d characters; delete one first", maxCharacters)
		}
		return tx.CreateCharacterWith(account.ID, in.Name, json.RawMessage(in.Options))
	}, describeCharacter)
	if err != nil {
		return err
	}
	return respond(c, http.StatusCreated, created)
}

func (r *realmRoutes) deleteCharacter(c echo.Context, account gateway.Holder) error {
	return noContent(c, r.Realm.AtEntity(entityID(c)).Do(c.Request().Context(), func(tx *world.Tx) error {
		e := tx.Entity(entityID(c))
		if e == nil || e.Account() != account.ID {
			return realm.ErrNoCharacter
		}
		e.Remove()
		return nil
	}))
}

func (r *realmRoutes) enter(c echo.Context, account gateway.Holder) error {
	var in wire.EntryRequest
	if err := decodeUpTo(c, maxLoginBody, &in); err != nil {
		return err
	}
	if in.Protocol != 0 && in.Protocol != wire.Protocol {
		return body.Problemf(http.StatusBadRequest, "protocol_mismatch",
			"this client speaks protocol %d and the server speaks %d; update the older one", in.Protocol, wire.Protocol)
	}
	network := ""
	if caller := r.caller(c); !caller.Admin {
		network = caller.Network()
	}
	entry, err := r.Realm.Enter(account.ID, entityID(c), in.Resume, network, in.Features...)
	if err == nil {
		err = r.Realm.Guard(entityID(c), entry.Session, func() bool { return r.Member.Revoked(account) })
	}
	if err != nil {
		return err
	}
	// A ban or a change of password that came after the pass was checked found no
	// session to end. Without its keys, this one expires unused.
	if err := r.Member.Admits(account); err != nil {
		return err
	}
	realmURL := r.ownURL(c.Request())
	if relayOf(c.Request()) != nil {
		realmURL = r.options.NodeURL
	}
	entry.Nodes, entry.UDP = r.NodeURLs(), r.udpAddress(realmURL)
	entry.WebSocket = "ws" + strings.TrimPrefix(realmURL, "http") + livePath
	return respond(c, http.StatusOK, entry)
}
