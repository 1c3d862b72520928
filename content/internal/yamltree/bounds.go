package yamltree

import (
	"bytes"

	"github.com/goccy/go-yaml/token"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
)

func tooDeep(at problem.Place) error {
	return at.Error("flatten them", "values nest too deeply (the limit is %d)", limit.Nesting)
}

func tooMany(at problem.Place) error {
	return at.Error("split the file, or use fewer aliases", "the file has more than %d values", limit.YAMLValues)
}

// bounded refuses what would cost the parser too much stack or time.
func (b *builder) bounded(tokens token.Tokens) error {
	if len(tokens) > 3*limit.YAMLValues {
		return tooMany(b.place(nil))
	}
	brackets, prefixes := 0, 0
	var blocks indentation
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.SequenceEntryType, token.MappingKeyType, token.TagType:
			prefixes++
		default:
			prefixes = 0
		}
		// The parser's time grows with the square of a mapping's keys.
		if brackets == 0 && blocks.note(t) > limit.YAMLKeys {
			return b.place(t).Error("use a list, or several mappings", "a mapping has more than %d keys", limit.YAMLKeys)
		}
		if t.Prev != nil && t.Prev.Position.Line != t.Position.Line {
			prefixes = 0
		}
		if brackets+prefixes > limit.Nesting {
			return tooDeep(b.place(t))
		}
	}
	return nil
}

// indentation holds the open lists and mappings, from the outermost.
type indentation []block

type block struct{ column, keys int }

// note follows a token, and if that ends a key returns how many its mapping has.
func (in *indentation) note(t *token.Token) int {
	column, isKey := t.Position.Column, t.Type == token.MappingValueType && t.Prev != nil
	if isKey {
		column = t.Prev.Position.Column
	} else if t.Type != token.SequenceEntryType {
		return 0
	}
	open := *in
	for len(open) > 0 && open[len(open)-1].column > column {
		open = open[:len(open)-1]
	}
	if len(open) == 0 || open[len(open)-1].column < column {
		open = append(open, block{column: column})
	}
	if *in = open; isKey {
		open[len(open)-1].keys++
	}
	return open[len(open)-1].keys
}

// signs estimates a file's tokens, each of which costs the lexer hundreds of
// bytes. Blocks of text and quoted rows, where any character may be a tile,
// count for little.
func signs(data []byte) (n int) {
	blockAfter := -1 // the indentation of the line that opened a block of text
	for line := range bytes.Lines(data) {
		content := bytes.TrimSpace(line)
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		if len(content) == 0 || blockAfter >= 0 && indent > blockAfter {
			continue
		}
		n, blockAfter = n+1, -1
		if head := bytes.TrimRight(content, "+-123456789"); bytes.HasSuffix(head, []byte(": |")) && content[0] != '#' {
			blockAfter = indent
		}
		if bytes.HasPrefix(content, []byte(`- "`)) && bytes.Count(content, []byte(`"`)) == 2 && content[len(content)-1] == '"' {
			continue
		}
		for _, sign := range []string{",", ": ", "[", "]", "{", "}", "- ", "? ", " &", " *", " !"} {
			n += bytes.Count(content, []byte(sign))
		}
	}
	return n
}
