// Package demo holds the files of Bellwick, the invented company that `dowser demo` serves.
package demo

import "embed"

//go:generate go run ./generate

// Files is the config and everything that it names.
//
//go:embed dowser.yaml openapi.yaml docs *.csv
var Files embed.FS
