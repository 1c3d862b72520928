package publish

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/everacre/everacre/content"
)

// The bounds on what a script can say.
const (
	keptLines      = 500
	linesPerSecond = 50
	linesAtOnce    = 200
	longestLine    = 2000 // bytes
	keptMistakes   = 50
)

// A Line is what a script wrote to its console.
type Line struct {
	Number uint64    `json:"number"`
	Time   time.Time `json:"time"`
	File   string    `json:"file"`
	Line   int       `json:"line"`
	Text   string    `json:"text"`
	// Dropped counts the lines after this one that came too fast.
	Dropped int `json:"dropped,omitempty"`
}

// console keeps the newest lines.
type console struct {
	mu      sync.Mutex
	limiter *rate.Limiter
	lines   []Line
}

// Lines returns the kept lines of the script's console, oldest first.
func (p *Publisher) Lines() []Line {
	p.console.mu.Lock()
	defer p.console.mu.Unlock()
	return append([]Line{}, p.console.lines...)
}

// add reports whether the line was kept, and how many were dropped before it.
func (c *console) add(line Line) (kept bool, dropped int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limiter == nil {
		c.limiter = rate.NewLimiter(linesPerSecond, linesAtOnce)
	}
	last := &Line{}
	if len(c.lines) > 0 {
		last = &c.lines[len(c.lines)-1]
	}
	if !c.limiter.AllowN(line.Time, 1) {
		last.Dropped++
		return false, 0
	}
	line.Number, dropped = last.Number+1, last.Dropped
	c.lines = append(c.lines[max(len(c.lines)-keptLines+1, 0):], line)
	return true, dropped
}

// output is the content.Output of one load of the script, so that its mistakes go with it.
type output struct {
	p        *Publisher
	mu       sync.Mutex
	mistakes []content.Problem
}

func shortened(text string) string {
	if len(text) > longestLine {
		return strings.ToValidUTF8(text[:longestLine], "") + "…"
	}
	return text
}

func (o *output) Print(file string, line int, text string) {
	text = shortened(text)
	kept, dropped := o.p.console.add(Line{Time: time.Now(), File: file, Line: line, Text: text})
	if dropped > 0 {
		o.p.log.Info("console.log", "at", fmt.Sprintf("%s:%d", file, line), "text", text, "dropped_before", dropped)
	} else if kept {
		o.p.log.Info("console.log", "at", fmt.Sprintf("%s:%d", file, line), "text", text)
	}
}

// Fail keeps the first mistake of each line, since its words may differ each time.
func (o *output) Fail(mistake content.Problem) {
	mistake.What = shortened(mistake.What)
	o.mu.Lock()
	known := slices.ContainsFunc(o.mistakes, func(m content.Problem) bool { return m.File == mistake.File && m.Line == mistake.Line })
	isNew := !known && len(o.mistakes) < keptMistakes
	if isNew {
		o.mistakes = append(o.mistakes, mistake)
	}
	o.mu.Unlock()
	if isNew {
		o.p.log.Error("a script's hook failed, and was undone", "at", fmt.Sprintf("%s:%d", mistake.File, mistake.Line), "what", mistake.What)
		o.p.announceProblems()
	}
}

func (o *output) problems() []content.Problem {
	if o == nil {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.mistakes)
}
