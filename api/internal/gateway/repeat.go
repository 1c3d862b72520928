package gateway

import (
	"context"
	"errors"
	"net/http"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

// minGuestKey keeps out keys such as "1". Until it expires, a guest's
// Idempotency-Key opens that guest to whoever shares its address.
const minGuestKey = 16

// ErrKeyReused refuses an Idempotency-Key that another request has used.
var ErrKeyReused = body.Problemf(http.StatusUnprocessableEntity, "key_reused",
	"this Idempotency-Key was used for another request; send a new one with each")

var errWeakKey = body.Problemf(http.StatusBadRequest, "bad_request",
	"a new guest's Idempotency-Key must be random, such as a UUID, and have at least %d characters", minGuestKey)

// createOnce is create, except that a caller who repeats its key gets a new session
// of the account that it made the first time. The password is the account's.
func (g *Gateway) createOnce(ctx context.Context, c Caller, a store.Account, password string) (Session, error) {
	if c.Key == "" {
		return g.create(a)
	}
	kind := "account"
	if a.Login == "" {
		kind = "guest"
	}
	session := g.prepare(&a)
	receipt := store.Receipt{Key: kind + " " + c.Network() + " " + c.Key, At: g.Now(), Answer: []byte(a.ID)}
	id, err := g.Store.CreateAccountOnce(a, receipt)
	if err != nil || id == a.ID {
		return session, err
	}
	first, err := g.Store.Account(id)
	if errors.Is(err, store.ErrNotFound) || err == nil && first.Login != a.Login {
		return Session{}, ErrKeyReused
	}
	if err == nil && a.Login != "" {
		err = g.checkRepeatedPassword(ctx, c, &first, password)
	}
	if err != nil {
		return Session{}, err
	}
	return g.resume(first)
}

func (g *Gateway) checkRepeatedPassword(ctx context.Context, c Caller, a *store.Account, password string) error {
	err := g.checkPassword(ctx, c, a.Login, password, a.Password)
	if errors.Is(err, errWrongLogin) {
		return ErrKeyReused
	}
	return err
}
