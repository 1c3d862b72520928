// Package names checks the names that players choose, and says which are the same.
package names

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxLength is the most characters in a name.
const MaxLength = 64

// Clean returns a name as it should be kept and shown, or why it cannot be one.
func Clean(name string) (string, error) {
	tooLong := fmt.Errorf("a name has at most %d characters", MaxLength)
	if len(name) > 16*MaxLength {
		return "", tooLong
	}
	if !utf8.ValidString(name) {
		return "", errors.New("a name must be UTF-8")
	}
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	for _, r := range name {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point) {
			return "", fmt.Errorf("a name cannot hold the control character %U", r)
		}
	}
	if utf8.RuneCountInString(name) > MaxLength {
		return "", tooLong
	}
	if Key(name) == "" {
		return "", errors.New("a name needs at least one visible character")
	}
	return name, nil
}

// Key is equal for names that differ only in case, Unicode form, spacing or
// invisible characters.
func Key(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	name = norm.NFKC.String(cases.Fold().String(norm.NFKD.String(name)))
	// Folding swaps the cases of Cherokee, where it should pick one.
	return strings.ToLower(strings.Join(strings.Fields(name), " "))
}
