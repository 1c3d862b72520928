package publish

import (
	"fmt"

	"github.com/everacre/everacre/content"
)

// Problems returns the folder's present problems. Nobody writes to them.
func (p *Publisher) Problems() []content.Problem { return *p.problems.Load() }

// ContentErrors counts the problems that keep a map from being published.
func (p *Publisher) ContentErrors() int { return content.CountErrors(p.Problems()) }

// maxLoggedWarnings keeps a large old folder from burying its errors.
const maxLoggedWarnings = 10

// Report logs only the problems that are new.
func (p sink) Report(problems []content.Problem) {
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
	errors := content.CountErrors(problems)
	if errors == 0 && content.CountErrors(before) > 0 {
		p.log.Info("the content has no errors now")
	}
	p.events.send("problems", problemsEvent{errors, len(problems) - errors})
}
