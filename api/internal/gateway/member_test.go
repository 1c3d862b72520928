package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/store"
)

type roster struct {
	connected, expelled, erased []string
	fault, stuck                error
}

func (r *roster) Players() int { return 3 }

func (r *roster) Fault() error { return r.stuck }

func (r *roster) Connected() ([]string, error) { return r.connected, nil }

func (r *roster) HasCharacters() (bool, error) { return true, nil }

func (r *roster) ExpelRevoked(context.Context, string, string) error { return nil }

func (r *roster) Expel(_ context.Context, account, _ string) error {
	r.expelled = append(r.expelled, account)
	return nil
}

func (r *roster) Erase(_ context.Context, accounts []string) error {
	if r.fault == nil {
		r.erased = append(r.erased, accounts...)
	}
	return r.fault
}

func (f *fixture) member(name string) (*Member, *roster) {
	r := &roster{}
	m := must(NewMember(MemberOptions{Name: name, URL: "http://" + name, Link: f.Gateway, Roster: r, Store: newStore(f.t), Now: f.Now}))
	f.want("", m.Sync(f.t.Context()))
	return m, r
}

func TestPasses(t *testing.T) {
	f := newFixture(t)
	east, _ := f.member("east")
	west, _ := f.member("west")
	ada := f.register("Ada")
	pass := must(f.Pass(ada.Token, "east")).Pass
	if got := must(east.Check(pass)); got.Profile != ada.Profile {
		t.Errorf("got %+v", got)
	}
	f.want("not_found", errOf(f.Pass(ada.Token, "north")))
	f.want("logged_out", errOf(f.Pass(pass, "east")))
	f.want("bad_pass", errOf(east.Check(ada.Token)))
	f.want("bad_pass", errOf(west.Check(pass)))
	for i := range pass {
		altered := []byte(pass)
		altered[i] ^= 1
		f.want("bad_pass", errOf(east.Check(string(altered))))
		f.want("bad_pass", errOf(east.Check(pass[:i])))
	}
	stranger, _ := newFixture(t).member("east")
	f.want("bad_pass", errOf(stranger.Check(pass)))

	// A realm that restarts needs no gateway to check a pass.
	restarted := must(NewMember(MemberOptions{Name: "east", Store: east.Store, Now: f.Now}))
	f.wait(passLife - time.Second)
	f.want("", errOf(restarted.Check(pass)))
	f.wait(time.Second)
	f.want("bad_pass", errOf(restarted.Check(pass)))

	f.want("", east.Sync(t.Context()))
	for range f.passes.burst {
		must(f.Pass(ada.Token, "east"))
	}
	f.want("rate_limited", errOf(f.Pass(ada.Token, "east")))
}

func TestRealmsComeAndGo(t *testing.T) {
	f := newFixture(t)
	east, _ := f.member("east")
	f.member("west")
	twin := must(NewMember(MemberOptions{Name: "east", Link: f.Gateway, Roster: &roster{}, Store: newStore(t), Now: f.Now}))
	f.want("realm_taken", twin.Sync(t.Context()))
	f.wait(offlineAfter)
	f.want("", east.Sync(t.Context()))
	if got := f.Realms(); !slices.Equal(got, []Realm{{"east", "http://east", 3}}) {
		t.Errorf("got %v", got)
	}
	f.want("realm_offline", errOf(f.Pass(f.register("Ada").Token, "west")))
}

func TestBansReachEveryRealm(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	east, _ := f.member("east")
	west, westRoster := f.member("west")
	ada := f.register("Ada")
	f.register("Bo")
	pass := must(f.Pass(ada.Token, "west")).Pass

	f.wait(time.Second)
	f.want("", east.SetBan(ctx, ada.ID, &store.Ban{Reason: "spam"}))
	f.want("", west.Sync(ctx))
	f.want("banned", east.Admits(Holder{Profile: ada.Profile}))
	f.want("banned", errOf(west.Check(pass)))
	f.want("banned", errOf(f.Pass(ada.Token, "west")))
	f.want("banned", errOf(f.LogIn(ctx, home, "Ada", password)))
	f.want("banned", f.Delete(ctx, home, ada.Token, password))
	if page, _, _ := f.Accounts(Query{OnlyBanned: true}); len(page) != 1 || !slices.Equal(westRoster.expelled, []string{ada.ID}) {
		t.Errorf("listed %v, expelled %v", page, westRoster.expelled)
	}

	f.want("", f.SetBan(ctx, ada.ID, nil))
	f.want("", west.Sync(ctx))
	f.want("", errOf(west.Check(pass)))

	f.want("", f.SetBan(ctx, ada.ID, &store.Ban{Until: f.clock.Add(time.Minute)}))
	f.want("banned", errOf(f.Profile(ada.Token)))
	f.wait(time.Minute)
	f.want("", errOf(f.Profile(ada.Token)))
	f.want("not_found", f.SetBan(ctx, "nobody", nil))
}

func TestGuestsWhoNeverReturnAreErased(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	east, eastRoster := f.member("east")
	west, westRoster := f.member("west")
	gone, regular := must(f.Guest(home)), must(f.Guest(home))
	f.register("Ada")
	f.runFor(DefaultGuestLife)
	f.want("", east.Sync(ctx))
	must(f.Pass(regular.Token, "east"))
	f.runFor(time.Hour)
	f.want("", f.sweepGuests(ctx))
	f.want("logged_out", errOf(f.Profile(gone.Token)))
	if page, _, _ := f.Accounts(Query{}); len(page) != 2 {
		t.Errorf("left %v", page)
	}

	// The notice waits for a realm that is down, and then for one that cannot save.
	f.want("", east.Sync(ctx))
	f.wait(time.Hour)
	westRoster.fault = errors.New("disk full")
	for range 2 {
		f.want("", east.Sync(ctx))
		f.want("", f.pruneNotices())
		if west.Sync(ctx) == nil {
			t.Error("the realm's failure was hidden")
		}
	}
	westRoster.fault = nil
	f.want("", errors.Join(west.Sync(ctx), west.Sync(ctx), f.pruneNotices()))
	if want := []string{gone.ID}; !slices.Equal(eastRoster.erased, want) || !slices.Equal(westRoster.erased, want) {
		t.Errorf("erased %v and %v, want %v", eastRoster.erased, westRoster.erased, want)
	}
	if left := must(f.Store.Notices(0, 10)); len(left) != 0 {
		t.Errorf("notices are left: %v", left)
	}
}

func TestRealmAndGatewayAuthenticateEachOther(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	answer := func(secret string, report Report) error {
		content := must(json.Marshal(report))
		_, _, err := f.Answer(ctx, netip.MustParseAddr("2001:db8::5"), content, sign(secret, "report", content))
		return err
	}
	report := Report{Realm: "east", URL: "http://[::]:8081", Sent: f.clock, Account: f.register("Ada").ID}
	f.want("wrong_secret", answer("guess", report))
	f.want("", answer("secret", report))
	f.want("replayed", answer("secret", report))
	if got := f.Realms()[0].URL; got != "http://[2001:db8::5]:8081" {
		t.Errorf("listed at %s", got)
	}
	otherNode := report
	otherNode.URL, otherNode.Sent = "http://[::]:8082", report.Sent.Add(-time.Second)
	f.want("", answer("secret", otherNode))
	f.want("replayed", answer("secret", otherNode))
	f.wait(maxClockGap + time.Second)
	f.want("wrong_clock", answer("secret", report))

	impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(SignatureHeader, r.Header.Get(SignatureHeader))
		_ = json.NewEncoder(w).Encode(Reply{Key: make([]byte, 32)})
	}))
	defer impostor.Close()
	f.want("wrong_secret", errOf((&Remote{impostor.URL, "secret"}).Exchange(ctx, report)))
}

func FuzzPass(f *testing.F) {
	f.Add("p1.e30.AAAA")
	f.Add("p1.")
	f.Fuzz(func(t *testing.T, pass string) {
		key := []byte("a key that has signed nothing...")
		if _, err := readPass(pass, key, "", time.Unix(-1, 0)); err == nil {
			t.Fatal("accepted")
		}
	})
}
