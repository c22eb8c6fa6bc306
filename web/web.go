// Package web holds the browser code that Dowser serves.
package web

import _ "embed"

// Omnibox is the ES module that defines <dowser-omnibox>. It is served as it is written.
//
//go:embed omnibox.js
var Omnibox []byte
