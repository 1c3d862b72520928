// Package jsontree walks checked JSON in place, so that values know their lines
// and an array of millions of cells costs no memory.
package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"

	"github.com/everacre/everacre/content/internal/limit"
	"github.com/everacre/everacre/content/internal/problem"
	"github.com/everacre/everacre/content/internal/text"
)

// A Value is a part of a valid document. The zero Value is absent.
type Value struct {
	doc        *document
	start, end int
}

type document struct {
	file  string
	lines text.Lines
}

const resave = "save the file again from its editor, or mend it by hand"

// Parse checks a file. Its error is a problem.Problem.
func Parse(file string, data []byte) (Value, error) {
	data = text.UTF8(data)
	doc := &document{file: file, lines: text.Lines{Data: data}}
	if !json.Valid(data) {
		err := json.Unmarshal(data, new(json.RawMessage))
		offset := len(data)
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			offset = int(syntax.Offset)
		}
		return Value{}, doc.place(offset-1).Error(resave, "the JSON is broken: %v", err)
	}
	start := skipGap(data, 0)
	end, tooDeep := skipValue(data, start)
	if tooDeep {
		return Value{}, doc.place(end).Error("flatten them", "values nest too deeply (the limit is %d)", limit.Nesting)
	}
	return Value{doc, start, end}, nil
}

func (d *document) place(offset int) problem.Place {
	return problem.Place{File: d.file, Line: d.lines.At(offset)}
}

// skipGap passes white space and separators.
func skipGap(data []byte, i int) int {
	for i < len(data) && (data[i] <= ' ' || data[i] == ',' || data[i] == ':') {
		i++
	}
	return i
}

// skipValue returns where the value that starts at i ends.
func skipValue(data []byte, i int) (end int, tooDeep bool) {
	if c := data[i]; c != '"' && c != '{' && c != '[' {
		for i < len(data) && data[i] > ' ' && data[i] != ',' && data[i] != '}' && data[i] != ']' {
			i++
		}
		return i, false
	}
	for depth := 0; ; i++ {
		switch data[i] {
		case '"':
			for i++; data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > limit.Nesting {
				return i, true
			}
		case '}', ']':
			depth--
		default:
			continue
		}
		if depth == 0 {
			return i + 1, false
		}
	}
}

// Raw returns the value's JSON.
func (v Value) Raw() []byte {
	if v.doc == nil {
		return nil
	}
	return v.doc.lines.Data[v.start:v.end:v.end]
}

// Place returns where the value, which must be present, starts.
func (v Value) Place() problem.Place { return v.doc.place(v.start) }

func (v Value) startsWith(c byte) bool { return v.doc != nil && v.doc.lines.Data[v.start] == c }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.startsWith('{') }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.startsWith('[') }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.startsWith('"') }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.doc == nil || v.startsWith('n') }

// Text returns a string's content, "" for null, and the JSON of anything else.
func (v Value) Text() string {
	raw := v.Raw()
	switch {
	case v.IsNull():
		return ""
	case !v.IsString():
		return string(raw)
	case bytes.IndexByte(raw, '\\') < 0:
		return string(raw[1 : len(raw)-1])
	}
	var s string
	_ = json.Unmarshal(raw, &s) // checked by Parse
	return s
}

// parts yields an array's items, or an object's keys and values in turn.
func (v Value) parts(yield func(Value) bool) {
	data := v.doc.lines.Data
	for i := skipGap(data, v.start+1); i < v.end-1; {
		end, _ := skipValue(data, i)
		if !yield(Value{v.doc, i, end}) {
			return
		}
		i = skipGap(data, end)
	}
}

// Items yields an array's items, and nothing for any other value.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsArray() {
			v.parts(yield)
		}
	}
}

// Members yields an object's members, and nothing for any other value.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		var key Value
		for part := range v.parts {
			if key.doc == nil {
				key = part
			} else if yield(key.Text(), part) {
				key = Value{}
			} else {
				return
			}
		}
	}
}

// Get returns a member of an object.
func (v Value) Get(name string) Value {
	for key, member := range v.Members() {
		if key == name {
			return member
		}
	}
	return Value{}
}

// Decode unmarshals a present value. Its error is a problem.Problem.
func (v Value) Decode(into any) error {
	err := json.Unmarshal(v.Raw(), into)
	if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
		at := v.doc.place(v.start + int(mismatch.Offset) - 1)
		if mismatch.Field == "" {
			return at.Error(resave, "this %s is the wrong kind of value here", mismatch.Value)
		}
		return at.Error(resave, "%q cannot hold this %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return v.Place().Error(resave, "the JSON cannot be read: %v", err)
	}
	return nil
}
