// Dowser serves a product's documentation and records for search, over MCP and REST.
package main

import (
	"os"

	"github.com/dowser-search/dowser/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
