package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

const password = "correct horse"

var (
	home  = Caller{Address: netip.MustParseAddr("192.0.2.1")}
	admin = Caller{Address: home.Address, Admin: true}
)

type fixture struct {
	*Gateway
	t     *testing.T
	clock time.Time
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newStore(t *testing.T) *store.Store {
	s := must(store.Open(filepath.Join(t.TempDir(), "test.db")))
	t.Cleanup(func() { s.Close() })
	return s
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, clock: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	f.Gateway = must(New(Options{Store: newStore(t), Secret: "secret", Now: func() time.Time { return f.clock }}))
	f.hasher.cost = hashCost{memory: 8, passes: 1, lanes: 1}
	return f
}

func (f *fixture) wait(d time.Duration) { f.clock = f.clock.Add(d) }

// runFor is wait, with the server running all the while.
func (f *fixture) runFor(d time.Duration) {
	f.wait(d)
	f.uptimeNanos.Add(int64(d))
}

// want checks an error's code, where "" is success.
func (f *fixture) want(code string, err error) {
	f.t.Helper()
	if p, _ := errors.AsType[*body.Problem](err); err != nil && (p == nil || p.Code != code) || err == nil && code != "" {
		f.t.Errorf("got %v, want %q", err, code)
	}
}

func errOf[T any](_ T, err error) error { return err }

func (f *fixture) register(name string) Session {
	return must(f.Register(f.t.Context(), admin, "", name, password))
}

func TestAccountLifeCycle(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	first := f.register("Zoé")
	f.want("name_taken", errOf(f.Register(ctx, home, "", "ZOE\u0301", password)))
	f.want("bad_name", errOf(f.Register(ctx, home, "", " ", password)))
	f.want("bad_password", errOf(f.Register(ctx, home, "", "Bo", "1234567")))
	f.want("bad_password", errOf(f.Register(ctx, home, "", "Bo", strings.Repeat("x", maxPassword+1))))
	f.want("wrong_login", errOf(f.LogIn(ctx, home, "Zoé", "another one")))
	f.want("wrong_login", errOf(f.LogIn(ctx, home, "Nobody", "")))

	second := must(f.LogIn(ctx, home, "zoé", password))
	if second.Profile != first.Profile || second.Name != "Zoé" {
		t.Errorf("logged in to %+v, want %+v", second, first)
	}
	if stored := fmt.Sprint(must(f.Store.Account(first.ID))); strings.Contains(stored, password) || strings.Contains(stored, first.Token) {
		t.Error("a secret is stored in the clear")
	}

	f.want("wrong_login", f.ChangePassword(ctx, home, second.Token, "a wrong one", "crème brûlée"))
	f.want("", f.ChangePassword(ctx, home, second.Token, password, "crème brûlée"))
	f.want("logged_out", errOf(f.Profile(first.Token)))
	f.want("wrong_login", errOf(f.LogIn(ctx, home, "Zoé", password)))
	third := must(f.LogIn(ctx, home, "Zoé", "cre\u0300me bru\u0302le\u0301e"))

	f.want("", f.LogOut(second.Token))
	f.want("logged_out", errOf(f.Profile(second.Token)))
	f.want("wrong_login", f.Delete(ctx, home, third.Token, ""))
	f.want("", f.Delete(ctx, home, third.Token, "crème brûlée"))
	f.want("logged_out", errOf(f.Profile(third.Token)))
	if f.register("Zoé").ID == first.ID {
		t.Error("a new account got a deleted one's id")
	}
}

func TestGuestBecomesAnAccount(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	f.register("Taken")
	guest := must(f.Guest(home))
	f.want("no_password", f.ChangePassword(ctx, home, guest.Token, "", password))
	f.want("name_taken", errOf(f.Register(ctx, home, guest.Token, "taken", password)))
	f.want("logged_out", errOf(f.Register(ctx, home, guest.Token+"x", "Ada", password)))
	must(f.Register(ctx, home, guest.Token, "Ada", password))
	if got := must(f.LogIn(ctx, home, "Ada", password)); got.ID != guest.ID || got.Guest {
		t.Errorf("got %+v for the guest %s", got.Profile, guest.ID)
	}
}

func TestOneOfManyGetsAName(t *testing.T) {
	f, errs := newFixture(t), make([]error, 20)
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() { errs[i] = errOf(f.Register(t.Context(), admin, "", "Ada", password)) })
	}
	wg.Wait()
	if page, _, _ := f.Accounts(Query{}); len(page) != 1 || strings.Count(errors.Join(errs...).Error(), "taken") != 19 {
		t.Errorf("%d accounts, with errors %v", len(page), errs)
	}
}

func TestSessionsAreBounded(t *testing.T) {
	f := newFixture(t)
	oldest, newest := f.register("Ada"), Session{}
	for range maxSessions {
		f.want("", errOf(f.Profile(oldest.Token)))
		f.wait(time.Second)
		newest = must(f.LogIn(t.Context(), admin, "Ada", password))
	}
	f.want("logged_out", errOf(f.Profile(oldest.Token)))
	f.wait(sessionLife)
	f.want("", errOf(f.Profile(newest.Token)))
	f.wait(time.Second)
	f.want("logged_out", errOf(f.Profile(newest.Token)))
}

func TestRateLimits(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	from := func(format string, n int) Caller {
		return Caller{Address: netip.MustParseAddr(fmt.Sprintf(format, n))}
	}
	for i := range f.guests.burst {
		must(f.Guest(from("2001:db8::%x", i)))
	}
	f.want("rate_limited", errOf(f.Guest(from("2001:db8::%x", 0xffff))))
	f.want("", errOf(f.Guest(from("2001:db8:0:%x::", 1))))
	f.want("", errOf(f.Guest(Caller{Address: netip.MustParseAddr("2001:db8::1"), Admin: true})))

	f.register("Ada")
	for range f.guesses.burst {
		must(f.LogIn(ctx, home, "Ada", password))
		f.want("wrong_login", errOf(f.LogIn(ctx, home, "ADA", "a guess")))
	}
	f.want("rate_limited", errOf(f.LogIn(ctx, home, "Ada", password)))
	f.want("", errOf(f.LogIn(ctx, from("198.51.100.%d", 0), "Ada", password)))
	for i := range f.allGuesses.burst - f.guesses.burst {
		f.want("wrong_login", errOf(f.LogIn(ctx, from("198.51.100.%d", i), "Ada", "a guess")))
	}
	f.want("rate_limited", errOf(f.LogIn(ctx, from("198.51.100.%d", 255), "Ada", "a guess")))
	f.wait(f.guesses.interval)
	f.want("", errOf(f.LogIn(ctx, home, "Ada", password)))

	for i := range f.attempts.burst {
		f.want("wrong_login", errOf(f.LogIn(ctx, from("203.0.113.%d", 1), fmt.Sprint("name", i), password)))
	}
	f.want("rate_limited", errOf(f.Register(ctx, from("203.0.113.%d", 1), "", "Bo", password)))
}

func TestLimiterMemoryIsBounded(t *testing.T) {
	l, now := NewLimiter("tests", 1, time.Second), time.Now()
	for i := range maxLimiterKeys + 100 {
		if err := l.Take(fmt.Sprint(i), now); err != nil || len(l.clear) > maxLimiterKeys {
			t.Fatalf("%d keys, and %v", len(l.clear), err)
		}
	}
	if l.Take("later", now.Add(time.Hour)) != nil || len(l.clear) != 1 {
		t.Errorf("%d keys are left after an hour", len(l.clear))
	}
}

func TestHashing(t *testing.T) {
	f, h := &fixture{t: t}, newHasher()
	hash := must(h.hash(t.Context(), password))
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Errorf("got %s", hash)
	}
	h.cost.passes++ // as a later release may
	if !must(h.matches(t.Context(), password, hash)) {
		t.Error("a hash of an older cost does not match")
	}

	for range cap(h.running) {
		h.running <- struct{}{}
	}
	gone, leave := context.WithCancel(t.Context())
	leave()
	if _, err := h.hash(gone, password); !errors.Is(err, context.Canceled) {
		t.Errorf("with every slot taken: %v", err)
	}
	for range maxHashQueue {
		h.waiting <- struct{}{}
	}
	f.want("busy", errOf(h.hash(t.Context(), password)))
}

func TestAGamesOwnLogin(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	f.want("disabled", errOf(f.LogInWith(ctx, home, []byte("7"))))
	f.NoGuests, f.NoRegistration = true, true
	f.Login = func(_ context.Context, credentials json.RawMessage) (id, name string, err error) {
		if string(credentials) != "7" {
			return "", "", errors.New("unknown ticket")
		}
		return "player-7", "Seven", nil
	}
	f.want("disabled", errOf(f.Guest(home)))
	f.want("disabled", errOf(f.Register(ctx, home, "", "Ada", password)))
	f.want("wrong_login", errOf(f.LogInWith(ctx, home, []byte("8"))))
	first, again := must(f.LogInWith(ctx, home, []byte("7"))), must(f.LogInWith(ctx, home, []byte("7")))
	if first.Profile != again.Profile || first.Guest || first.Name != "Seven" {
		t.Errorf("got %+v, then %+v", first.Profile, again.Profile)
	}
	f.want("wrong_login", errOf(f.LogIn(ctx, home, "player-7", "")))
}

func TestTheIDOfAGamesOwnLoginIsBounded(t *testing.T) {
	f := newFixture(t)
	for length, works := range map[int]bool{0: false, 1: true, 512: true, 513: false} {
		f.Login = func(context.Context, json.RawMessage) (id, name string, err error) {
			return strings.Repeat("x", length), "", nil
		}
		if _, err := f.LogInWith(t.Context(), home, nil); (err == nil) != works || !works && !strings.Contains(err.Error(), "512 bytes") {
			t.Errorf("%d bytes: got %v", length, err)
		}
	}
}
