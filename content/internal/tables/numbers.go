package tables

import (
	"regexp"
	"strings"
)

// A number may have its thousands marked, and either sign for its decimals.
var (
	withPoint = regexp.MustCompile(`^[-+]?((0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,2}( \d{3})+)(\.\d+)?|\.\d+)([eE][-+]?\d+)?$`)
	withComma = regexp.MustCompile(`^[-+]?((0|[1-9]\d*|[1-9]\d{0,2}(\.\d{3})+|[1-9]\d{0,2}( \d{3})+)(,\d+)?|,\d+)([eE][-+]?\d+)?$`)
	// formatted matches a number that a spreadsheet shows as money or a percentage.
	formatted = regexp.MustCompile(`^[-(]?(\p{Sc} ?-?\d[\d., ]*|\d[\d., ]*[\p{Sc}%])\)?$`)

	plainSigns = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "’", " ")
	fromPoint  = strings.NewReplacer(",", "", " ", "")
	fromComma  = strings.NewReplacer(".", "", " ", "", ",", ".")
)

// readings returns what text means where decimals follow a point, and where they
// follow a comma. Either is "" if it is no number there.
func readings(text string) (point, comma string) {
	if text == "" || !strings.ContainsAny(text[len(text)-1:], "0123456789") {
		return "", ""
	}
	if len(text) < 16 && text[0] != '0' && strings.Trim(text, "0123456789") == "" {
		return text, text // as most are
	}
	text = plainSigns.Replace(text)
	if withPoint.MatchString(text) {
		point = fromPoint.Replace(text)
	}
	if withComma.MatchString(text) {
		comma = fromComma.Replace(text)
	}
	return point, comma
}

// A notation is what a file shows of how it writes decimals.
type notation struct {
	separator    rune
	point, comma bool // whether any number can be read in that way only
}

func (n *notation) observe(text string) {
	point, comma := readings(text)
	n.point, n.comma = n.point || point != "" && comma == "", n.comma || comma != "" && point == ""
}

// read returns a number in plain digits, or "". It is doubtful where 1,250 may be
// a little over one, or over a thousand.
func (n *notation) read(text string) (plain string, doubtful bool) {
	point, comma := readings(text)
	hasComma := strings.Contains(text, ",")
	switch {
	case comma == "", point == comma:
		return point, false
	case point == "":
		return comma, false
	case n.point && !n.comma, !n.comma && !hasComma && n.separator != ';':
		return point, false
	case n.comma && !n.point, !n.point && hasComma && n.separator == ';':
		return comma, false
	}
	return point, true
}

// flags are true and false as spreadsheets write them in their users' languages.
var flags = map[string]bool{
	"true": true, "wahr": true, "vrai": true, "verdadero": true, "verdadeiro": true, "vero": true, "waar": true, "prawda": true, "истина": true,
	"false": false, "falsch": false, "faux": false, "falso": false, "onwaar": false, "fałsz": false, "ложь": false,
}

func readFlag(text string) (value, ok bool) {
	lower := strings.ToLower(text)
	value, ok = flags[lower]
	return value, ok && (lower == "true" || lower == "false" || text == strings.ToUpper(text))
}
