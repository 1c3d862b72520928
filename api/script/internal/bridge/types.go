package bridge

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/everacre/everacre/world"
)

// JSON is the T of a script's components, messages, timers and posts.
type JSON = json.RawMessage

// Key is text for which a script may give a number.
type Key string

// Shown is any value of a script's, as JSON if it can be, and else as its text.
type Shown string

// The types that cross in a way of their own.
var (
	JSONType     = reflect.TypeFor[JSON]()
	ShownType    = reflect.TypeFor[Shown]()
	AnyType      = reflect.TypeFor[any]()
	KeyType      = reflect.TypeFor[Key]()
	DurationType = reflect.TypeFor[time.Duration]()
	TimeType     = reflect.TypeFor[time.Time]()
	ErrorType    = reflect.TypeFor[error]()
	GameType     = reflect.TypeFor[*world.Game]()
	EntityType   = reflect.TypeFor[*world.Entity]()
	txType       = reflect.TypeFor[*world.Tx]()
	pointType    = reflect.TypeFor[world.Point]()
	placeType    = reflect.TypeFor[world.Place]()
)

// Words are the names by which scripts know the values of some Go types, in order.
var Words = map[reflect.Type][]string{
	reflect.TypeFor[world.Visibility](): {world.Server: "server", world.Owner: "owner", world.Everyone: "everyone", world.Members: "members"},
}

// Properties are the methods of an entity that scripts read without a call.
var Properties = []string{"ID", "Kind", "Name"}

// ServersOwn lists the methods that scripts do not get.
var ServersOwn = map[string]bool{"GiveWay": true, "Close": true}

// MayBeAbsent lists the methods whose entities may be undefined.
var MayBeAbsent = map[string]bool{"SetOwner": true, "Send": true}

// Name returns a Go name in lower camel case, as "ID" is "id" and "OnJoin" is "onJoin".
func Name(goName string) string {
	upper := len(goName) - len(strings.TrimLeftFunc(goName, unicode.IsUpper))
	if upper > 1 && upper < len(goName) && goName[upper:] != "s" {
		upper-- // that one begins the next word
	}
	return strings.ToLower(goName[:upper]) + goName[upper:]
}

// Opaque reports whether scripts hold a type's values as objects with its methods.
// Other structs are copied as plain data.
func Opaque(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && t != TimeType && len(Fields(t)) == 0
}

// A Field is a property of plain data.
type Field struct {
	reflect.StructField
	Key string
}

var fieldsOf sync.Map

// Fields returns a struct's exported fields, with those that it embeds.
func Fields(t reflect.Type) []Field {
	if known, ok := fieldsOf.Load(t); ok {
		return known.([]Field)
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() && !f.Anonymous {
			fields = append(fields, Field{f, Name(f.Name)})
		}
	}
	fieldsOf.Store(t, fields)
	return fields
}

// IsPosition reports whether a type needs x and y, and ignores other properties.
func IsPosition(t reflect.Type) bool { return t == pointType || t == placeType }

// Optional reports whether a last argument of some type may be left out.
func Optional(t reflect.Type) bool {
	return t == JSONType || t == AnyType || t.Kind() == reflect.Struct && !Opaque(t) && !IsPosition(t) && t != TimeType
}
