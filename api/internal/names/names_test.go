package names

import (
	"strings"
	"testing"
)

func TestSameNames(t *testing.T) {
	seen := map[string]string{}
	for _, group := range [][]string{
		{"Ada", "ADA", " ada ", "Ａｄａ", "a\u200bda", "𝐀da"},
		{"Zoé", "Zoe\u0301", "ZOÉ"}, {"Zoe"},
		{"Straße", "STRASSE"}, {"ΟΔΟΣ", "οδος", "οδοσ"}, {"Ꭰ", "ꭰ"},
		{"Sir Kay", "sir \t kay", "Sir\u00a0Kay"}, {"SirKay"}, {"勇者"}, {"<b>O'Neil</b>"}, {"می\u200cخواهم"},
		{strings.Repeat("é", MaxLength)},
	} {
		if other, taken := seen[Key(group[0])]; taken {
			t.Errorf("%q and %q should differ", group[0], other)
		}
		seen[Key(group[0])] = group[0]
		for _, name := range group {
			if clean, err := Clean(name); err != nil || Key(clean) != Key(group[0]) {
				t.Errorf("%q should be the same as %q: %v", name, group[0], err)
			}
		}
	}
}

func TestBadNames(t *testing.T) {
	for _, name := range []string{"", "  ", "\u200b", "\u3164", "a\x00", "a\x1b[2J", "a\u202eb", "\xff", strings.Repeat("a", MaxLength+1)} {
		if _, err := Clean(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
