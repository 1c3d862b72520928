package apptest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
)

// AdminToken is the admin token of every process that this package starts.
const AdminToken = "test-admin-token"

func command(ctx context.Context, t testing.TB, args []string) *exec.Cmd {
	c := exec.CommandContext(ctx, Binary(t), args...)
	c.Dir = t.TempDir()
	c.Env = append(os.Environ(),
		"EVERACRE_HTTP=127.0.0.1:0", "EVERACRE_UDP=127.0.0.1:0", "EVERACRE_ADMIN_TOKEN="+AdminToken)
	return c
}

// Run runs a command of the binary to its end, in an empty folder.
func Run(t testing.TB, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	Binary(t) // building does not count against the command's time
	ctx, cancel := context.WithTimeout(t.Context(), 2*Patience)
	defer cancel()
	var out, log bytes.Buffer
	c := command(ctx, t, args)
	c.Stdout, c.Stderr = &out, &log
	err = c.Run()
	return out.String(), log.String(), err
}

// Process is a running server.
type Process struct {
	URL string // such as "http://127.0.0.1:41234"
	PID int

	command        *exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
	err            error
}

var link = regexp.MustCompile(`(https?://[^/\s]+)[/\s]`)

// Launch runs "serve" or "gateway" in an empty folder, on free loopback ports
// unless args name others. It is killed when the test ends.
func Launch(t testing.TB, args ...string) *Process {
	t.Helper()
	p := &Process{command: command(context.Background(), t, args), ended: make(chan struct{})}
	p.command.Stdout, p.command.Stderr = &p.stdout, &p.stderr
	if err := p.command.Start(); err != nil {
		t.Fatal(err)
	}
	p.PID = p.command.Process.Pid
	go func() {
		p.err = p.command.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("log of everacre %v:\n%s", args, p.Log())
		}
	})
	return p
}

// Start is Launch, and waits until the server is ready.
func Start(t testing.TB, args ...string) *Process {
	t.Helper()
	p := Launch(t, args...)
	p.AwaitReady(t)
	return p
}

// AwaitReady waits until a server that was launched is ready.
func (p *Process) AwaitReady(t testing.TB) {
	t.Helper()
	Eventually(t, "the server prints its link", func() bool {
		select {
		case <-p.ended:
			t.Fatalf("the server ended: %v", p.err)
		default:
		}
		if match := link.FindStringSubmatch(p.stdout.String()); match != nil {
			p.URL = match[1]
		}
		return p.URL != ""
	})
}

// Log returns what the process has written to standard error.
func (p *Process) Log() string { return p.stderr.String() }

// Stop sends SIGTERM, waits, and returns nil if the exit status was 0.
func (p *Process) Stop() error {
	if err := p.command.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	<-p.ended
	return p.err
}

// Kill ends the process as kill -9 does, and waits.
func (p *Process) Kill() {
	_ = p.command.Process.Kill() // fails only if it has ended
	<-p.ended
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
