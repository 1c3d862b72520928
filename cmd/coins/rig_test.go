package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// patience is generous, since the machine may be very busy.
const patience = time.Minute

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "coins"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "coins.exe")
	if output, err := exec.Command("go", "build", "-o", path, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// market is the built game, which comes back on the same address when started again.
type market struct {
	t                *testing.T
	dir, host, admin string
	process          *exec.Cmd
	log              bytes.Buffer
}

func openMarket(t *testing.T) *market {
	m := &market{t: t, dir: filepath.Join(t.TempDir(), "world"), host: "127.0.0.1:0"}
	t.Cleanup(func() {
		if m.kill(); t.Failed() {
			t.Logf("the game's log:\n%s", &m.log)
		}
	})
	m.start()
	token, err := os.ReadFile(store.TokenFile(m.dir + ".db"))
	check(t, err)
	m.admin = strings.TrimSpace(string(token))
	return m
}

func (m *market) start() {
	binary, err := build()
	check(m.t, err)
	m.log.Reset()
	m.process = exec.Command(binary, "-dir", m.dir, "-http", m.host, "-udp", "127.0.0.1:0")
	m.process.Stderr = &m.log
	output, err := m.process.StdoutPipe()
	check(m.t, err)
	check(m.t, m.process.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	check(m.t, err)
	link, err := url.Parse(strings.Fields(line)[2])
	check(m.t, err)
	m.host = link.Host
}

func (m *market) kill() {
	if m.process != nil {
		_ = m.process.Process.Kill() // fails only if it has ended
		_ = m.process.Wait()
	}
}

func (m *market) terminate() {
	check(m.t, m.process.Process.Signal(syscall.SIGTERM))
	check(m.t, m.process.Wait())
}

type player struct {
	*client.Conn
	t     *testing.T
	login *client.Client
	name  string
}

func (m *market) join(name string) *player {
	p := &player{t: m.t, login: client.New(m.host), name: name}
	p.login.AdminToken = m.admin // lifts the limits on requests
	return p.again()
}

// again enters the same character on a new connection.
func (p *player) again() *player {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	conn, err := p.login.Play(ctx, p.name, client.Options{SkipAssets: true})
	check(p.t, err)
	p.t.Cleanup(func() { _ = conn.Close() })
	return &player{conn, p.t, p.login, p.name}
}

func (p *player) coins() int {
	held, _ := client.Get(p.Me(), purse)
	return held.Coins
}

func (p *player) find(name string) (found client.Entity) {
	p.t.Helper()
	eventually(p.t, p.name+" sees "+name, func() bool {
		for _, found = range p.Entities() {
			if found.Name == name {
				return true
			}
		}
		return false
	})
	return found
}

func (p *player) walkTo(x, y float64) {
	p.t.Helper()
	goal := world.Point{X: x, Y: y}
	eventually(p.t, fmt.Sprint(p.name, " is at ", goal), func() bool {
		there := !p.Walking() && p.Me().Position.Distance(goal) < 0.1
		if !there && !p.Walking() {
			p.WalkTo(goal, p.Speed())
		}
		return there
	})
}

func (p *player) say(format string, args ...any) {
	p.t.Helper()
	check(p.t, client.Send(p.Conn, world.Chat, world.ChatLine{Text: fmt.Sprintf(format, args...)}))
}

// await reads events up to one that fits.
func (p *player) await(what string, fits func(client.Event) bool) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	for {
		event, err := p.Next(ctx)
		if err != nil {
			p.t.Fatalf("%s waited for %s: %v", p.name, what, err)
		}
		if fits(event) {
			return
		}
	}
}

func (p *player) hear(text string) {
	p.t.Helper()
	p.await(text, func(e client.Event) bool { return e.Kind == client.Received && bytes.Contains(e.JSON, []byte(text)) })
}

// traders returns Ada, who has the Ruby, and Bo, who has two coins and is near her.
func (m *market) traders() (ada, bo *player, ruby world.ID) {
	ada, bo = m.join("Ada"), m.join("Bo")
	ruby = ada.find("Ruby").ID
	ada.walkTo(2.5, 2.5)
	bo.walkTo(5.5, 5.5)
	bo.walkTo(2.5, 5.5)
	eventually(m.t, "both have their finds", func() bool { return len(ada.Owned()) == 1 && bo.coins() == 2 })
	return ada, bo, ruby
}
