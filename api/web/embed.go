// Package web holds the stock client, the console and the map renderer that
// they share. The server serves them by itself.
package web

import "embed"

// Files holds the folders client, console and render. Their modules import the
// SDK as "../sdk/", which is where the server puts it.
//
//go:embed client console render
var Files embed.FS
