// Package clustertest runs real NATS servers and nodes on loopback, and breaks them.
package clustertest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

// natsBinary builds the server that go.mod names, into the build cache.
var natsBinary = sync.OnceValues(func() (string, error) {
	command := exec.Command("go", "tool", "-n", "nats-server")
	command.Dir = apptest.Root()
	path, err := command.Output()
	return strings.TrimSpace(string(path)), err
})

var takenPorts sync.Map

// freeAddress lies below the ports that the system hands out, so it stays free across a restart.
func freeAddress() string {
	for {
		address := fmt.Sprint("127.0.0.1:", 12_000+rand.IntN(20_000))
		if _, taken := takenPorts.LoadOrStore(address, true); taken {
			continue
		}
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
}

// NATS is one server.
type NATS struct {
	Name, Address string

	t       testing.TB
	config  string
	command *exec.Cmd
}

// StartNATS starts so many servers, as a cluster if they are several. Settings are added to
// each one's configuration.
func StartNATS(t testing.TB, count int, settings string) (servers []*NATS) {
	var routes []string
	for range count {
		routes = append(routes, freeAddress())
	}
	for i, route := range routes {
		dir := t.TempDir()
		s := &NATS{Name: fmt.Sprint("nats", i), Address: freeAddress(), t: t, config: filepath.Join(dir, "nats.conf")}
		text := fmt.Sprintf("server_name: %s\nlisten: %q\njetstream {store_dir: %q, sync_interval: always}\n%s\n", s.Name, s.Address, dir, settings)
		if count > 1 {
			text += fmt.Sprintf("cluster {name: test, listen: %q, routes: [\"nats://%s\"]}\n", route, strings.Join(routes, `", "nats://`))
		}
		apptest.WriteFile(t, s.config, []byte(text))
		t.Cleanup(s.Kill)
		s.Start()
		servers = append(servers, s)
	}
	return servers
}

// URL is for --cluster.
func (s *NATS) URL() string { return "nats://" + s.Address }

// Start starts a server that is not running.
func (s *NATS) Start() {
	path, err := natsBinary()
	if err == nil {
		s.command = exec.Command(path, "-c", s.config)
		err = s.command.Start()
	}
	if err != nil {
		s.t.Fatal("nats-server: ", err)
	}
}

// Kill ends the server as kill -9 does.
func (s *NATS) Kill() {
	if s.command != nil && s.command.Process != nil {
		_ = s.command.Process.Kill() // fails only if it has ended
		_ = s.command.Wait()
		s.command = nil
	}
}

// Remember restarts the server, and returns a function that restarts it with the data that it had now.
func (s *NATS) Remember() (putBack func()) {
	s.Kill()
	data := filepath.Join(filepath.Dir(s.config), "jetstream")
	kept := apptest.Copy(s.t, data)
	s.Start()
	return func() {
		s.Kill()
		if err := errors.Join(os.RemoveAll(data), os.Rename(kept, data)); err != nil {
			s.t.Fatal(err)
		}
		s.Start()
	}
}
