package sim

import (
	"slices"

	"github.com/everacre/everacre/world"
)

// The system's coins are entities, or a number in a character's bank. Trades move
// them about, and nothing may change how many there are.
const coinKind, coins = "coin", 24

var (
	bank   = world.NewComponent[int]("bank", world.Server)
	trades = world.NewComponent[int]("trades", world.Server) // the first character counts them
)

func (s *system) mint() {
	s.edit(s.characters[0], func(e *world.Entity) { bank.Set(e, coins) })
}

// trade gives a character a coin from somewhere, to hold, drop or bank.
func (s *system) trade(tx *world.Tx, to *world.Entity) {
	loose := slices.DeleteFunc(tx.All(), func(e *world.Entity) bool { return e.Kind() != coinKind })
	add := func(e *world.Entity, n int) { held, _ := bank.Get(e); bank.Set(e, held+n) }
	if len(loose) == 0 || len(loose) < coins && s.Random.IntN(2) == 0 {
		for _, id := range s.characters {
			if held, _ := bank.Get(tx.Entity(id)); held > 0 {
				add(tx.Entity(id), -1)
				break
			}
		}
		coin, err := tx.Spawn(world.Spawn{Kind: coinKind})
		s.must(err)
		coin.SetOwner(to)
	} else {
		switch coin := pick(s, loose); s.Random.IntN(3) {
		case 0:
			coin.Remove()
			add(to, 1)
		case 1:
			coin.SetOwner(to)
			s.must(coin.Teleport(world.Place{}))
		default:
			if coin.Teleport(s.somewhere()) == nil {
				coin.SetOwner(nil)
			}
		}
	}
	counter := tx.Entity(s.characters[0])
	before, _ := trades.Get(counter)
	trades.Set(counter, before+1)
	tx.AfterSave(func(*world.Tx) error { s.promised = max(s.promised, before+1); return nil })
}

func (s *system) tradesMade() (n int) {
	s.edit(s.characters[0], func(e *world.Entity) { n, _ = trades.Get(e) })
	return n
}

// stop shuts the server down, which promises all trades if it says that it saved.
func (s *system) stop() {
	made := s.tradesMade()
	if s.Stop() {
		s.promised = max(s.promised, made)
	}
}

func (s *system) restart() {
	s.Start()
	s.countCoins()
	s.countStones()
	s.instancesSeen.reloaded += s.auditInstances()
}

func (s *system) countCoins() {
	total := 0
	s.do(func(tx *world.Tx) {
		for _, e := range tx.All() {
			held, _ := bank.Get(e)
			if total += held; e.Kind() == coinKind {
				total++
			}
		}
	})
	if made := s.tradesMade(); total != coins || made < s.promised {
		s.Fatalf("there are %d coins of %d, after %d trades of %d that were saved", total, coins, made, s.promised)
	}
}
