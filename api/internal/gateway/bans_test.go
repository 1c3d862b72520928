package gateway

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/store"
)

func TestABanIsNotShortenedByAccident(t *testing.T) {
	f := newFixture(t)
	ada := f.register("Ada").ID
	for _, step := range []struct {
		wait, term time.Duration // a term of 0 is for ever
		code       string
	}{
		{0, 24 * time.Hour, ""},
		{0, time.Hour, "already_banned"},
		{0, 24 * time.Hour, ""},
		{23*time.Hour + time.Minute, time.Hour, ""}, // it ends later
		{2 * time.Hour, time.Minute, ""},            // the last has run out
		{0, 0, ""},
		{0, 1000 * time.Hour, "already_banned"},
		{0, 0, ""},
	} {
		f.wait(step.wait)
		ban := &store.Ban{}
		if step.term > 0 {
			ban.Until = f.clock.Add(step.term)
		}
		f.want(step.code, f.setBan(ada, ban, true))
		if kept := must(f.Store.Account(ada)).Ban; kept.Until.Equal(ban.Until) != (step.code == "") {
			t.Errorf("after %+v the ban ends at %v", step, kept.Until)
		}
	}
}

func TestTheListOfBansFollowsThem(t *testing.T) {
	f := newFixture(t)
	var all []string
	var writes errgroup.Group // in parallel, so that they share commits
	for i := range accountPage + 2 {
		a := store.Account{ID: fmt.Sprintf("%04d", i), Ban: &store.Ban{Until: f.clock.Add(time.Hour)}}
		all = append(all, a.ID)
		writes.Go(func() error { return f.Store.CreateAccount(a) })
	}
	f.want("", writes.Wait())
	expect := func(want ...string) {
		t.Helper()
		var got []string
		for query, more := (Query{OnlyBanned: true}), true; more; more = query.After != "" {
			page, next, err := f.Accounts(query)
			f.want("", err)
			query.After = next
			for _, a := range page {
				got = append(got, a.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %d bans, want %d", len(got), len(want))
		}
	}
	expect(all...)
	f.want("", f.SetBan(t.Context(), all[0], nil))
	expect(all[1:]...)
	f.wait(2 * time.Hour)
	expect()
	f.want("", f.SetBan(t.Context(), all[0], &store.Ban{}))
	expect(all[0])
}
