package api

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/wire"
)

// inBothLayouts runs a test on one process, and on a gateway with a realm of its own.
func inBothLayouts(t *testing.T, adjust func(*Config), test func(t *testing.T, gate, realm running)) {
	t.Run("together", func(t *testing.T) {
		t.Parallel()
		config := testConfig(t)
		adjust(&config)
		s := runServer(t, New, config)
		test(t, s, s)
	})
	t.Run("apart", func(t *testing.T) {
		t.Parallel()
		config := testConfig(t)
		adjust(&config)
		gate := runServer(t, NewGateway, config)
		config = testConfig(t)
		config.Gateway = gate.URL()
		test(t, gate, runServer(t, New, config))
	})
}

func play(t *testing.T, login *client.Client, name string) *client.Conn {
	t.Helper()
	character, err := login.CreateCharacter(t.Context(), name)
	check(t, err)
	conn, err := login.Enter(t.Context(), character.ID, client.Options{})
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestAGuestWhoStaysConnectedIsKept(t *testing.T) {
	inBothLayouts(t, func(c *Config) { c.GuestLife = time.Second }, func(t *testing.T, gate, _ running) {
		stays, leaves := client.New(gate.URL()), client.New(gate.URL())
		check(t, stays.Guest(t.Context()))
		conn := play(t, stays, "Stays")
		check(t, leaves.Guest(t.Context()))
		isListed := func(guest *client.Client) bool {
			id, _, _ := strings.Cut(guest.Token(), ".")
			return strings.Contains(gate.expect(200, "GET /v1/admin/accounts", apptest.AdminToken, ""), id)
		}
		apptest.Eventually(t, "the guest who left is deleted", func() bool { return !isListed(leaves) })
		if !isListed(stays) || conn.Err() != nil {
			t.Errorf("the guest who plays is gone: %v", conn.Err())
		}
	})
}

func TestAChangedPasswordEndsOnlyTheOtherSessions(t *testing.T) {
	inBothLayouts(t, func(*Config) {}, func(t *testing.T, gate, realm running) {
		ctx := t.Context()
		owner, thief, later := client.New(gate.URL()), client.New(gate.URL()), client.New(gate.URL())
		check(t, errors.Join(owner.Register(ctx, "Ada", testPassword), thief.LogIn(ctx, "Ada", testPassword)))
		own, stolen := play(t, owner, "Own"), play(t, thief, "Stolen")
		_, oldPass, err := thief.Pass(ctx)
		check(t, err)
		// The thief also holds an unused entry to the owner's character, and has logged out.
		waiting := realm.send(fmt.Sprintf("POST /v1/characters/%d/enter", own.ID()), "", bearer(oldPass))
		check(t, thief.LogOut(ctx))

		check(t, owner.ChangePassword(ctx, testPassword, "a new password"))
		if gate.Server == realm.Server {
			realm.expect(401, "GET /v1/characters", oldPass, "")
		}
		check(t, later.LogIn(ctx, "Ada", "a new password"))
		newer := play(t, later, "Newer")

		apptest.Eventually(t, "the other session ends", func() bool { return stolen.Err() != nil })
		if err := stolen.Err(); !errors.Is(err, client.ErrKicked) || !strings.Contains(err.Error(), "password was changed") {
			t.Errorf("it ended with %v", err)
		}
		realm.expect(401, fmt.Sprintf("POST /v1/characters/%d/enter", stolen.ID()), oldPass, "")
		if realm.dialThrough(wire.Entry{Ticket: waiting.field(t, "ticket")}, "", "") == nil {
			t.Error("the unused entry still works")
		}

		// Lifting a ban is news of the same account, and does not undo it.
		account := gate.send("GET /v1/accounts/me", "", bearer(owner.Token())).field(t, "id")
		realm.expect(204, "DELETE /v1/admin/accounts/"+account+"/ban", apptest.AdminToken, "")
		realm.expect(401, "GET /v1/characters", oldPass, "")

		_, err = owner.Characters(ctx) // with its pass from before
		check(t, err)
		apptest.Eventually(t, "two play on", func() bool { return realm.realm.Players() == 2 })
		check(t, errors.Join(own.Err(), newer.Err()))
	})
}

func TestARealmRefusesAGatewayWithAnotherDatabase(t *testing.T) {
	gateConfig, config := testConfig(t), testConfig(t)
	runServer(t, New, config).stop() // with no character, it has nothing to lose
	gate := runServer(t, NewGateway, gateConfig)
	config.Gateway = gate.URL()
	log := keepLog(&config)
	realm := runServer(t, New, config)
	ada := client.New(gate.URL())
	check(t, ada.Guest(t.Context()))
	_, err := ada.CreateCharacter(t.Context(), "Ada")
	check(t, err)

	gate.stop()
	apptest.Eventually(t, "the realm misses its gateway", func() bool { return realm.member.Fault() != nil })
	emptyConfig := testConfig(t)
	gateConfig.HTTP = gate.listener.Addr().String()
	emptyConfig.HTTP = gateConfig.HTTP
	empty := runServer(t, NewGateway, emptyConfig)
	apptest.Eventually(t, "the realm notices", func() bool {
		return strings.Contains(log.String(), "--accept-gateway") || len(empty.gateway.Realms()) > 0
	})
	if listed := empty.gateway.Realms(); len(listed) > 0 {
		t.Fatalf("the new gateway lists %v", listed)
	}
	empty.stop()
	gate = runServer(t, NewGateway, gateConfig)
	apptest.Eventually(t, "the right gateway lists the realm again", func() bool { return len(gate.gateway.Realms()) > 0 })
	realm.stop()
	gate.stop()

	empty = runServer(t, NewGateway, emptyConfig)
	for _, config.Gateway = range []string{"", empty.URL()} { // the first is the realm's own
		if _, err = New(config); err == nil || !strings.Contains(err.Error(), "--accept-gateway") {
			t.Fatalf("with the gateway %q: %v", config.Gateway, err)
		}
	}
	told := regexp.MustCompile(`--accept-gateway (\w+)`).FindStringSubmatch(err.Error())[1]
	for _, config.AcceptGateway = range []string{told, ""} { // and it remembers
		realm = runServer(t, New, config)
		realm.expect(201, "POST /v1/characters", empty.newPass(), "")
		realm.stop()
	}
}
