package rest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

const maxIdempotencyKey = 255

// idempotencyKey returns the request's key, or "". The header's standard puts it
// in quotes, and most clients do not.
func idempotencyKey(c echo.Context) (string, error) {
	key := strings.Trim(c.Request().Header.Get("Idempotency-Key"), `"`)
	if len(key) > maxIdempotencyKey {
		return "", badRequest("an Idempotency-Key has at most %d bytes", maxIdempotencyKey)
	}
	return key, nil
}

// createOnce runs create as a hook, and describes its entity once that is on disk.
// A request that repeats the Idempotency-Key of one in the same scope gets that
// one's answer instead.
func createOnce[Answer any](
	r *realmRoutes, c echo.Context, shard realm.Target, scope string, request any,
	create func(*world.Tx) (*world.Entity, error), describe func(*world.Entity) Answer,
) (Answer, error) {
	run := func(then func(world.ID, Answer) error) error {
		return shard.Do(c.Request().Context(), func(tx *world.Tx) error {
			e, err := create(tx)
			if err != nil {
				return err
			}
			return then(e.ID(), describe(e))
		})
	}
	var answer, none Answer
	key, err := idempotencyKey(c)
	if err != nil {
		return none, err
	}
	if key == "" {
		if err := run(func(_ world.ID, first Answer) error { answer = first; return nil }); err != nil {
			return none, err
		}
		return answer, nil
	}
	content, err := json.Marshal(request)
	if err != nil {
		return none, err
	}
	sum := sha256.Sum256(content)
	receipt := store.Receipt{Key: scope + " " + key, At: time.Now(), Request: sum[:]}
	// Repeats that race share one attempt, so no hook has to look on the disk.
	standing, err, _ := r.creating.Do(receipt.Key, func() (any, error) {
		if first, err := r.savedReceipt(c.Request().Context(), shard, receipt); !errors.Is(err, store.ErrNotFound) {
			return &first, err
		}
		return &receipt, run(func(id world.ID, first Answer) (err error) {
			if receipt.Answer, err = json.Marshal(first); err == nil {
				r.Store.SaveReceiptWith(id, receipt)
			}
			return err
		})
	})
	if err != nil {
		return none, err
	}
	first := standing.(*store.Receipt)
	if !bytes.Equal(first.Request, sum[:]) {
		return none, gateway.ErrKeyReused
	}
	err = json.Unmarshal(first.Answer, &answer)
	return answer, err
}

// savedReceipt returns the receipt of an earlier request with the same key, once
// that is on disk.
func (r *realmRoutes) savedReceipt(ctx context.Context, shard realm.Target, asked store.Receipt) (store.Receipt, error) {
	first, err := r.Store.Receipt(asked.Key, asked.At)
	if err != nil {
		return first, err
	}
	return first, shard.Do(ctx, func(*world.Tx) error { return nil })
}
