package rest

import "testing"

func TestUDPOnEveryAddressTakesTheHostThatTheClientUsed(t *testing.T) {
	for _, c := range [][3]string{
		{":7777", "http://192.0.2.1:8080", "192.0.2.1:7777"},
		{":7777", "https://[2001:db8::1]", "[2001:db8::1]:7777"},
		{"nat.example:9", "https://play.example", "nat.example:9"},
	} {
		if got := (&realmRoutes{RealmOptions: RealmOptions{UDP: c[0]}}).udpAddress(c[1]); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
