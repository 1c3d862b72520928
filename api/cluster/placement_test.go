package cluster

import (
	"fmt"
	"testing"
	"time"
)

func nodesNamed(names ...string) *peers {
	ps := &peers{byName: map[string]*peer{}, echoAt: time.Now()}
	for _, name := range names {
		ps.byName[name] = &peer{beat{Name: name, Run: name, Ready: true}, time.Now()}
	}
	return ps
}

var allRoles = []string{"main", "east", "west", "publisher", "gateway"}

// spread makes moves until there are none.
func spread(t *testing.T, tenures map[string]tenure, ps *peers) (moves string) {
	for range 20 {
		role, to := place(allRoles, tenures, ps).nextMove(allRoles, tenures)
		if role == "" {
			return moves
		}
		tenures[role], moves = tenure{Node: to, Run: to}, moves+fmt.Sprint(role, ">", to, " ")
	}
	t.Fatal("the roles never settle:", moves)
	return ""
}

func allOn(node string) map[string]tenure {
	tenures := map[string]tenure{}
	for _, role := range allRoles {
		tenures[role] = tenure{Node: node, Run: node}
	}
	return tenures
}

func TestRolesSpreadAndThenStay(t *testing.T) {
	if got := spread(t, allOn("a"), nodesNamed("a", "b", "c")); got != "west>b east>c gateway>b " {
		t.Error(got)
	}
	pinned, ps := allOn("a"), nodesNamed("a", "b")
	pinned["east"], pinned["west"] = tenure{Node: "a", Run: "a", Pinned: true}, tenure{Node: "a", Run: "a", Pinned: true}
	ps.byName["a"].Folder = true
	if got := spread(t, pinned, ps); got != "main>b gateway>b " {
		t.Error("with two pinned, and the folder on a:", got)
	}
}

func TestANodeThatHasNotHeardItselfTakesNobodyForDead(t *testing.T) {
	ps, tenures := nodesNamed("a", "b"), allOn("dead")
	if got := fmt.Sprint(place(allRoles, tenures, ps).holders); got != "map[east:b gateway:b main:a publisher:b west:a]" {
		t.Error(got)
	}
	ps.echoSince = time.Now()
	if p := place(allRoles, tenures, ps); !p.settled || p.holders["main"] != "dead" {
		t.Error(p.holders)
	}
}
