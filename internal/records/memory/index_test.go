package memory_test

import (
	"testing"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/memory"
)

var subject = backendtest.Subject{Open: open, Folds: true, Ordered: true, Worlds: 40}

func open(t *testing.T, rows []backendtest.Row) records.Backend {
	t.Helper()
	index := memory.New()
	if err := index.Replace(t.Context(), backendtest.Read(rows)); err != nil {
		t.Fatal(err)
	}
	return index
}

func TestBackend(t *testing.T) { backendtest.Run(t, subject) }
