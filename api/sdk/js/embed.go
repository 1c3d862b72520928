// Package js holds the JavaScript SDK, which the server serves under /sdk/.
package js

import "embed"

// Files holds the SDK's modules. The one to import is everacre.js.
//
//go:embed *.js
var Files embed.FS
