package publish

import (
	"fmt"
	"slices"

	"github.com/everacre/everacre/content"
)

// Problems returns the folder's present problems, and then the mistakes of the
// script that is being played. Nobody writes to them.
func (p *Publisher) Problems() []content.Problem {
	return append(slices.Clip(*p.problems.Load()), p.game.Load().output.problems()...)
}

// ContentErrors counts the problems that keep a file from being published.
func (p *Publisher) ContentErrors() int { return content.CountErrors(*p.problems.Load()) }

// maxLoggedWarnings keeps a large old folder from burying its errors.
const maxLoggedWarnings = 10

// Report logs only the problems that are new.
func (p sink) Report(problems []content.Problem) {
	p.writing.Lock()
	stopped := p.running.Err() != nil
	p.writing.Unlock()
	if stopped {
		return // they would say only that
	}
	problems = append([]content.Problem{}, problems...)
	before := *p.problems.Swap(&problems)
	known := make(map[content.Problem]bool, len(before))
	for _, problem := range before {
		known[problem] = true
	}
	warnings := 0
	for _, problem := range problems {
		at := fmt.Sprintf("%s:%d", problem.File, problem.Line)
		switch {
		case known[problem]:
		case !problem.Warning:
			p.log.Error("content error; players keep the last good version", "at", at, "what", problem.What, "fix", problem.Fix)
		case warnings < maxLoggedWarnings:
			p.log.Warn("content warning", "at", at, "what", problem.What, "fix", problem.Fix)
			fallthrough
		default:
			warnings++
		}
	}
	if warnings > maxLoggedWarnings {
		p.log.Warn("more content warnings; everacre check lists them all", "count", warnings-maxLoggedWarnings)
	}
	if content.CountErrors(problems) == 0 && content.CountErrors(before) > 0 {
		p.log.Info("the content has no errors now")
	}
	p.announceProblems()
}

func (p *Publisher) announceProblems() {
	problems := p.Problems()
	errors := content.CountErrors(problems)
	p.events.send("problems", problemsEvent{errors, len(problems) - errors})
}
