package gateway

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/everacre/everacre/api/internal/body"
)

const (
	minPassword   = 8    // characters
	maxPassword   = 1024 // bytes
	maxHashQueue  = 128
	maxHashMemory = 1 << 20 // KiB that a stored hash may ask for

	costFormat = "m=%d,t=%d,p=%d"
)

type hashCost struct {
	memory, passes uint32
	lanes          uint8
}

// hasher runs Argon2id on at most half of the cores, so that logins cannot
// starve the tick or fill the memory.
type hasher struct {
	cost             hashCost
	running, waiting chan struct{}
}

func newHasher() *hasher {
	return &hasher{
		cost:    hashCost{memory: 19 << 10, passes: 2, lanes: 1},
		running: make(chan struct{}, min(max(runtime.GOMAXPROCS(0)/2, 1), 4)),
		waiting: make(chan struct{}, maxHashQueue),
	}
}

func (h *hasher) derive(ctx context.Context, password string, salt []byte, cost hashCost) ([]byte, error) {
	select {
	case h.waiting <- struct{}{}:
		defer func() { <-h.waiting }()
	default:
		p := body.Problemf(http.StatusServiceUnavailable, "busy", "too many players are logging in; try again shortly")
		p.RetryAfter = 2
		return nil, p
	}
	select {
	case h.running <- struct{}{}:
		defer func() { <-h.running }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they spell an accented letter.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), salt, cost.passes, cost.memory, cost.lanes, 32), nil
}

// hash returns a new password's hash in PHC form.
func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	if utf8.RuneCountInString(password) < minPassword || len(password) > maxPassword {
		return "", body.Problemf(http.StatusBadRequest, "bad_password",
			"a password needs at least %d characters, and at most %d bytes", minPassword, maxPassword)
	}
	salt := make([]byte, 16)
	rand.Read(salt)
	key, err := h.derive(ctx, password, salt, h.cost)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s",
		argon2.Version, h.cost.memory, h.cost.passes, h.cost.lanes, encode(salt), encode(key)), err
}

// matches takes as long for an empty hash, which nothing matches, as for a real one.
func (h *hasher) matches(ctx context.Context, password, hash string) (bool, error) {
	if len(password) > maxPassword {
		return false, nil
	}
	cost, salt, want := h.cost, []byte(nil), []byte(nil)
	if parts := strings.Split(hash, "$"); len(parts) == 6 {
		_, err := fmt.Sscanf(parts[3], costFormat, &cost.memory, &cost.passes, &cost.lanes)
		if err != nil || cost.passes == 0 || cost.lanes == 0 || cost.memory > maxHashMemory {
			return false, fmt.Errorf("a stored password has the cost %q", parts[3])
		}
		// What does not decode cannot match.
		salt, _ = base64.RawStdEncoding.DecodeString(parts[4])
		want, _ = base64.RawStdEncoding.DecodeString(parts[5])
	}
	key, err := h.derive(ctx, password, salt, cost)
	return err == nil && subtle.ConstantTimeCompare(key, want) == 1, err
}
