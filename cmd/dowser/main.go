// Dowser serves a product's documentation and records for search, over MCP and REST.
package main

import (
	"os"

	"github.com/dowser-search/dowser/internal/cli"
	"github.com/dowser-search/dowser/internal/runner/heap"
)

func main() {
	heap.Tune()
	os.Exit(cli.Main())
}
