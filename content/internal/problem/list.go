package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/everacre/everacre/content/internal/limit"
)

// A Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Error makes a problem that keeps a map from being published.
func (at Place) Error(fix, format string, args ...any) Problem {
	return Problem{File: at.File, Line: max(at.Line, 1), What: oneLine(fmt.Sprintf(format, args...)), Fix: oneLine(fix)}
}

// Warning makes a problem that does not.
func (at Place) Warning(fix, format string, args ...any) Problem {
	p := at.Error(fix, format, args...)
	p.Warning = true
	return p
}

// oneLine keeps a builder's text from breaking or flooding a log.
func oneLine(s string) string {
	const longest = 400
	if len(s) > longest {
		s = s[:longest] + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(s, "?"))
}

// A List gathers the problems of one reading.
type List struct {
	Items  []Problem
	failed bool
}

// Add records problems, up to the limit. The first error is never dropped.
func (l *List) Add(problems ...Problem) {
	for _, p := range problems {
		firstError := !p.Warning && !l.failed
		if firstError || len(l.Items) < limit.Problems && !slices.Contains(l.Items, p) {
			l.Items = append(l.Items, p)
		}
		l.failed = l.failed || firstError
	}
}

// Error records an error.
func (l *List) Error(at Place, fix, format string, args ...any) {
	l.Add(at.Error(fix, format, args...))
}

// Warn records a warning.
func (l *List) Warn(at Place, fix, format string, args ...any) {
	l.Add(at.Warning(fix, format, args...))
}

// Failed reports whether the list holds an error.
func (l *List) Failed() bool { return l.failed }

// Sort orders problems by file and line, and drops repeats.
func Sort(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.What, b.What))
	})
	return slices.Compact(problems)
}

// Suggest asks whether word is a slip for one of known, or else returns fallback.
func Suggest(word string, known []string, fallback string) string {
	if len(word) > 100 {
		return fallback
	}
	best, least := "", min(len(word)/3+1, 3)
	for _, k := range known {
		if d := distance(strings.ToLower(word), strings.ToLower(k)); d < least || d == least && (best == "" || k < best) {
			best, least = k, d
		}
	}
	if best == "" {
		return fallback
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// distance counts the bytes to insert, delete or replace to turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
