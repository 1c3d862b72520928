//go:build !unix

package store

import "os"

// A new file takes its permissions from its folder.
func giveAway(*os.File, ...string) {}

func ownerHint(string) string { return "" }
