package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// process is a server that is being measured.
type process struct {
	command *exec.Cmd
	log     bytes.Buffer
	address string
}

// start runs a command, and waits for the first line of its output, which ends
// with its address.
func start(command *exec.Cmd) (*process, error) {
	p := &process{command: command}
	command.Stderr = &p.log
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("the server did not start: %w\n%s", err, &p.log)
	}
	go io.Copy(io.Discard, output) //nolint:errcheck // it ends with the process
	p.address = strings.TrimSuffix(strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]), "/")
	return p, nil
}

// startChild runs this program in one of its other parts.
func startChild(ctx context.Context, part, input string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, self)
	command.Env, command.Stdin = append(os.Environ(), childVariable+"="+part), strings.NewReader(input)
	return start(command)
}

func (p *process) stop() {
	_ = p.command.Process.Kill() // it may have ended already
	_ = p.command.Wait()
}

// usage is a process's user and system time, at a moment.
type usage struct {
	at  time.Time
	cpu time.Duration
}

func (p *process) usage() (usage, error) { return usageOf(p.command.Process.Pid) }

func usageOf(pid int) (usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return usage{}, fmt.Errorf("reading a process's CPU time needs Linux: %w", errors.ErrUnsupported)
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	user, userErr := strconv.Atoi(fields[11])
	system, systemErr := strconv.Atoi(fields[12])
	return usage{time.Now(), time.Duration(user+system) * 10 * time.Millisecond}, errors.Join(userErr, systemErr)
}

func (u usage) coresSince(before usage) float64 {
	return (u.cpu - before.cpu).Seconds() / u.at.Sub(before.at).Seconds()
}

// memoryMB returns a line of the process's status: VmRSS for the memory that it
// has resident, or VmHWM for the most that it has had.
func (p *process) memoryMB(line string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	match := regexp.MustCompile(line + `:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0, errors.Join(fmt.Errorf("the server has no %s", line), err)
	}
	kibibytes, err := strconv.ParseFloat(string(match[1]), 64)
	return kibibytes * 1024 / 1e6, err
}
