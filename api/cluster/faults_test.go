package cluster_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/testing/clustertest"
	"github.com/everacre/everacre/world"
)

var (
	faultCount = flag.Int("faults", 5, "how many faults the cluster goes through; the first five are one of each kind")
	soak       = flag.Duration("soak", 0, "go on with faults for at least so long")
	away       = flag.Duration("away", 4*time.Second, "how long a node is frozen, or cut off from NATS")
)

const (
	traderCount = 6
	logBytes    = 1 << 20
)

// fair is a market at work.
type fair struct {
	*clustertest.Cluster
	t       *testing.T
	traders []*trader
	lastID  atomic.Int64

	acknowledged [traderCount]atomic.Int64 // each trader's last deed that was
	deeds        atomic.Int64

	guests []string        // tokens that were given
	crates map[string]bool // by name: whether it was said to be made
}

func (f *fair) trade(ctx context.Context, i int) {
	for p := f.traders[i]; ctx.Err() == nil && p.Err() == nil; time.Sleep(rand.N(300 * time.Millisecond)) {
		d := deed{ID: int(f.lastID.Add(1)), Kind: pick([]string{"pay", "pay", "build", "buy", "give", "go"}), X: rand.IntN(16), Y: rand.IntN(8)}
		if d.To = pick(marketMaps); d.Kind == "pay" {
			d.To = pick(f.traders).name
		}
		waiting, cancel := context.WithTimeout(ctx, 3*time.Second)
		saved, err := p.try(waiting, d)
		cancel()
		if err == nil {
			f.checkDeeds(i, saved)
			f.acknowledged[i].Store(int64(d.ID))
			f.deeds.Add(1)
		}
	}
}

func (f *fair) checkDeeds(i int, saved []int) {
	if last := int(f.acknowledged[i].Load()); last != 0 && !slices.Contains(saved, last) {
		f.t.Errorf("trader %d has lost the deed %d, which was acknowledged: %v", i, last, saved)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(saved)))) != len(saved) {
		f.t.Errorf("trader %d has done a deed twice: %v", i, saved)
	}
}

// administer writes through any node, and repeats what went unanswered through another.
func (f *fair) administer(ctx context.Context, dir string) {
	town := must(os.ReadFile(filepath.Join(dir, "town.yaml")))
	for round := 0; ctx.Err() == nil; round++ {
		var guest struct{ Token string }
		if status, answer, _ := pick(f.Nodes).Call("POST /v1/sessions", `{"guest":true}`); status/100 == 2 && json.Unmarshal(answer, &guest) == nil {
			f.guests = append(f.guests, guest.Token)
		}
		name := fmt.Sprint("crate ", round)
		crate := fmt.Sprintf(`{"kind":"crate","name":%q,"map":%q}`, name, pick(marketMaps))
		for try := 0; try < 3 && !f.crates[name]; try++ {
			status, _, _ := pick(f.Nodes).Call("POST /v1/admin/entities", crate, "Idempotency-Key", name)
			f.crates[name] = status == http.StatusCreated
		}
		if round%10 == 0 {
			_ = os.WriteFile(filepath.Join(dir, "town.yaml"), fmt.Appendf(town, "name: Town %d\n", round), 0o600) // the next round may work
		}
		time.Sleep(500 * time.Millisecond)
	}
}

func pick[T any](list []T) T { return list[rand.IntN(len(list))] }

// inflict returns once a fault has come and gone.
func (f *fair) inflict(kind int) {
	victim := f.Holder(pick([]string{"main", "east", "west", "gateway"}))
	server := pick(append(slices.Clone(f.NATS), f.Leader()))
	others := f.Without(victim)
	switch kind {
	case 0:
		victim.Kill()
		f.AwaitWell(others...)
		victim.Start()
	case 1:
		server.Kill()
		f.awaitDeeds()
		server.Start()
	case 2:
		victim.Kill()
		server.Kill()
		f.AwaitWell(others...)
		server.Start()
		victim.Start()
	case 3:
		victim.Freeze()
		time.Sleep(*away)
		victim.Wake()
	case 4:
		victim.Cut()
		time.Sleep(*away)
		victim.Mend()
	}
}

// awaitDeeds waits until every trader has had a new deed acknowledged.
func (f *fair) awaitDeeds() {
	from := f.lastID.Load()
	for i, p := range f.traders {
		apptest.Eventually(f.t, p.name+" trades again", func() bool { check(f.t, p.Err()); return f.acknowledged[i].Load() > from })
	}
}

func TestFaultsLoseNoAcknowledgedWriteAndDoubleNothing(t *testing.T) {
	t.Parallel()
	dir := market(t)
	f := &fair{Cluster: clustertest.Start(t, 3, dir, fmt.Sprint("--cluster-log-bytes=", logBytes)), t: t, crates: map[string]bool{}}
	for i := range traderCount {
		f.traders = append(f.traders, enter(t, f.Nodes[i%3].URL, fmt.Sprint("Trader ", i), ""))
	}
	ctx, cancel := context.WithCancel(t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer cancel()
	for i := range f.traders {
		working.Go(func() { f.trade(ctx, i) })
	}
	working.Go(func() { f.administer(ctx, dir) })

	began, kinds, largest := time.Now(), [5]int{}, uint64(0)
	for round := 0; (round < *faultCount || time.Since(began) < *soak) && !t.Failed(); round++ {
		kind := round
		if round >= len(kinds) {
			kind = rand.IntN(len(kinds))
		}
		f.inflict(kind)
		kinds[kind]++
		f.AwaitWell()
		f.awaitDeeds()
		stream := f.Stream("EVERACRE_main").State
		largest = max(largest, stream.Bytes)
		t.Logf("%4.0f s: fault %d of kind %d; %d entries, of which %d bytes are kept; %d bytes of objects",
			time.Since(began).Seconds(), round+1, kind, stream.LastSeq, stream.Bytes, f.Stream("OBJ_everacre_main").State.Bytes)
	}
	cancel()
	working.Wait()
	t.Logf("faults by kind %v; %d deeds, %d guests and %d crates; the stream had at most %d bytes, and a backup has %d",
		kinds, f.deeds.Load(), len(f.guests), len(f.crates), largest, len(f.answer("GET /v1/admin/backup")))
	if largest > 8*logBytes { // it grows on while its publisher is away
		t.Error("the stream was not trimmed")
	}
	f.auditAdmins()
	f.auditTraders()
	for _, p := range f.traders {
		_ = p.Close()
	}
	awaitSameData(t, f.Nodes...)
}

func (f *fair) auditAdmins() {
	var listed string
	for _, mapName := range marketMaps {
		listed += f.answer("GET /v1/admin/entities?map=" + mapName)
	}
	for name, made := range f.crates {
		if count := strings.Count(listed, `"`+name+`"`); count > 1 || made && count == 0 {
			f.t.Errorf("there are %d of %s, which was said to be made: %t", count, name, made)
		}
	}
	for _, token := range f.guests {
		f.answer("GET /v1/accounts/me", "Authorization", "Bearer "+token)
	}
	if len(f.guests) == 0 || !strings.Contains(listed, "crate") {
		f.t.Error("the admin got nothing done")
	}
}

// answer asks again while a role is moving.
func (f *fair) answer(route string, headers ...string) string {
	var status int
	var answer []byte
	apptest.Eventually(f.t, route+" is answered", func() bool {
		status, answer, _ = pick(f.Nodes).Call(route, "", headers...)
		return status != http.StatusServiceUnavailable
	})
	if status != http.StatusOK {
		f.t.Errorf("%s: %d %s", route, status, answer)
	}
	return string(answer)
}

func (f *fair) auditTraders() {
	type counted struct{ Count int }
	walls, countWalls := 0, world.NewMessage[counted]("walls")
	ctx, cancel := context.WithTimeout(f.t.Context(), apptest.Patience)
	defer cancel()
	for _, mapName := range marketMaps {
		f.traders[0].goTo(mapName)
		walls += must(ask(ctx, f.traders[0], countWalls, counted{}, countWalls, func(counted) bool { return true })).Count
	}
	var worth, unpaid int
	defer func() {
		f.t.Logf("coins, gems and %d walls are worth %d, and payments differ by %d", walls, worth, unpaid)
	}()
	apptest.Eventually(f.t, "all adds up", func() bool {
		worth, unpaid = walls, 0
		for _, p := range f.traders {
			held := p.purse()
			worth, unpaid = worth+held.Coins+len(p.Owned()), unpaid+held.Sent-held.Got
		}
		return worth == 1000*traderCount && unpaid == 0
	})
	for i, p := range f.traders {
		f.checkDeeds(i, p.purse().Deeds)
	}
}
